"""Projects, through the same form as their page."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Status

from linkcheck.service import access
from linkcheck.service.api.schemas import FieldError, ProjectIn, ProjectOut
from linkcheck.service.health import sites_of
from linkcheck.service.models import Project
from linkcheck.service.project_form import SECRETS, ProjectForm, default_of, user_options

router = Router()


@router.get("/projects", response=list[ProjectOut])
def list_projects(request: HttpRequest) -> list[ProjectOut]:
    """Lists your projects, worst health first."""
    return [ProjectOut.of(site) for site in sites_of(access.projects_of(request))]


@router.post("/projects", response={201: ProjectOut})
def add_project(request: HttpRequest, given: ProjectIn) -> Status[ProjectOut]:
    return Status(201, _save(Project(owner=access.user_of(request)), given))


@router.get("/projects/{project_id}", response=ProjectOut)
def get_project(request: HttpRequest, project_id: int) -> ProjectOut:
    return _shown(access.project(request, project_id))


@router.patch("/projects/{project_id}", response=ProjectOut)
def change_project(request: HttpRequest, project_id: int, given: ProjectIn) -> ProjectOut:
    return _save(access.project(request, project_id), given)


@router.delete("/projects/{project_id}", response={204: None})
def delete_project(request: HttpRequest, project_id: int) -> Status[None]:
    access.project(request, project_id).delete()
    return Status(204, None)


def _shown(project: Project) -> ProjectOut:
    return ProjectOut.of(*sites_of(Project.objects.filter(pk=project.pk)))


def _save(project: Project, given: ProjectIn) -> ProjectOut:
    changes = given.model_dump(exclude_unset=True, exclude={"options"})
    changes |= {f"remove_{name}": True for name in SECRETS if changes.get(name) == ""}
    changes |= {name: _as_typed(name, value) for name, value in given.options.items()}
    form = ProjectForm(dict(ProjectForm(None, project).initial) | changes, project)
    if not form.is_valid():
        names = {name: f"options.{name}" for name in user_options()}
        raise FieldError(
            {names.get(name, name): list(map(str, errors)) for name, errors in form.errors.items()}
        )
    return _shown(form.save())


def _as_typed(name: str, value: Any) -> str | bool:
    """Converts an option's JSON value to what the form's field would hold."""
    option = user_options().get(name)
    if option is None:
        raise FieldError({f"options.{name}": [f"The options are {', '.join(user_options())}."]})
    if not option.is_switch:
        return "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)
    try:
        return bool(option.parse(default_of(name) if value is None else str(value)))
    except ValueError as error:
        raise FieldError({f"options.{name}": [f"This must be {error}."]}) from None
