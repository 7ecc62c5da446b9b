"""Access control: looks up each record through its owner, so that another user's gives a 404."""

from typing import cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from linkcheck.service.models import Finding, Project, Report, Scan


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def projects_of(request: HttpRequest) -> QuerySet[Project]:
    return Project.objects.filter(owner=user_of(request))


def project(request: HttpRequest, project_id: int) -> Project:
    return get_object_or_404(projects_of(request), pk=project_id)


def scan(request: HttpRequest, scan_id: int) -> Scan:
    scans = Scan.objects.filter(project__owner=user_of(request)).select_related("project", "report")
    return get_object_or_404(scans, id=scan_id)  # unlike pk, this takes a number of any size


def report(request: HttpRequest, scan_id: int) -> Report:
    if found := scan(request, scan_id).report:
        return found
    raise Http404


def finding(request: HttpRequest, scan_id: int, key: str) -> Finding:
    return get_object_or_404(Finding, report=report(request, scan_id), key=key)
