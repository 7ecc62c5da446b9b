"""The dashboard, and a project's pages."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from linkcheck.service import access, lifecycle
from linkcheck.service.health import Health, sites_of
from linkcheck.service.models import Notice, Project
from linkcheck.service.project_form import ProjectForm
from linkcheck.service.queue import scheduler

_SITES_A_PAGE = 50


def dashboard(request: HttpRequest) -> HttpResponse:
    sites = sites_of(access.projects_of(request))
    counts = Counter(site.health for site in sites)
    search, wanted = request.GET.get("search", "").strip().lower(), request.GET.get("health")
    shown = [
        site
        for site in sites
        if search in f"{site.project} {site.project.start}".lower()
        and wanted in (None, site.health.name.lower())
    ]
    context = {
        "total": len(sites),
        "counts": [(health, counts[health]) for health in Health if counts[health]],
        "paging": Paginator(shown, _SITES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "service/dashboard.html", context)


def show(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request, project_id)
    (site,) = sites_of(Project.objects.filter(pk=project.pk))
    notices = Notice.objects.filter(project=project).order_by("-pk")
    latest = (notices.filter(channel=channel).first() for channel in Notice.Channel)
    context = {
        "project": project,
        "site": site,
        "paging": Paginator(site.scans, 30).get_page(request.GET.get("page")),
        "undelivered": [notice for notice in latest if notice and notice.error],
    }
    return render(request, "service/project.html", context)


@sensitive_post_parameters()
def edit(request: HttpRequest, project_id: int | None = None) -> HttpResponse:
    project = access.project(request, project_id) if project_id else Project(owner=access.user_of(request))
    title = f"Settings of {project}" if project_id else "Add a site"
    form = ProjectForm(request.POST if request.method == "POST" else None, project)
    if not form.is_valid():
        return render(
            request, "service/project_form.html", {"form": form, "project": project, "title": title}
        )
    form.save()
    return scan_now(request, project.pk) if "scan" in request.POST else redirect(project)


def delete(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request, project_id)
    if request.method != "POST":
        return render(request, "service/project_delete.html", {"project": project})
    project.delete()
    messages.success(request, f"{project} is deleted.")
    return redirect("dashboard")


@require_POST
def scan_now(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request, project_id)
    try:
        scan = lifecycle.start(project)
    except lifecycle.NotAllowedError as error:
        messages.error(request, str(error))
        return redirect(project)
    scheduler.wake()
    return redirect(scan)
