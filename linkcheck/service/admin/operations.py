"""Accounts and their limits, nodes, and the queue."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from linkcheck.options import parse_address
from linkcheck.service import lifecycle
from linkcheck.service.models import Job, Limits, Node, Notice, Project, Scan, StoreBatch
from linkcheck.service.security import seal

admin.site.site_header = admin.site.site_title = "linkcheck admin"
admin.site.unregister(User)


class LimitsInline(admin.StackedInline):
    model = Limits
    can_delete = False


@admin.register(User)
class AccountAdmin(UserAdmin):
    inlines = (LimitsInline,)


class NodeForm(forms.ModelForm):
    password = forms.CharField(
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Leave it empty to keep the stored one.",
    )

    def clean_url(self) -> str:
        return _address_in(self.cleaned_data["url"])

    def clean_callback(self) -> str:
        return self.cleaned_data["callback"] and _address_in(self.cleaned_data["callback"])

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["password"]:
            self.instance.sealed_password = seal(self.cleaned_data["password"])
        return super().save(commit)


def _address_in(text: str) -> str:
    try:
        address = parse_address(text if "://" in text else f"http://{text}")
    except ValueError as error:
        raise forms.ValidationError(f"This must be {error}.") from None
    if address.login:
        raise forms.ValidationError("Put the user name and the password into their own fields.")
    return address.url


@admin.register(Node)
class NodeAdmin(admin.ModelAdmin):
    form = NodeForm
    readonly_fields = ("seen_at", "trouble", "last_loss")
    fields = ("name", "url", "username", "password", "slots", "callback", "is_enabled", *readonly_fields)
    list_display = ("name", "url", "up", "jobs", "is_enabled", *readonly_fields)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Node]:
        return Node.objects.annotate(busy=Count("lease", filter=Q(lease__has_ended=False))).order_by("name")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The local node cannot be deleted: it exists as long as `--slots` is not 0."""
        return not (obj and obj.is_local) and super().has_delete_permission(request, obj)

    @admin.display(boolean=True)
    def up(self, node: Node) -> bool:
        return node.is_up

    def jobs(self, node: Any) -> str:
        return f"{node.busy} of {node.slots}"


class ReadOnlyAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ("id", "site", "owner", "state", "nodes", "queued_at", "ended_at", "losses", "error")
    list_filter = ("state",)
    search_fields = ("site", "owner__username")
    actions = ("cancel",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.select_related("owner").prefetch_related("lease_set__node")

    def nodes(self, job: Job) -> str:
        """The job's nodes, each with its lease's id, which names the job's log on that node."""
        leases = sorted(job.lease_set.all(), key=lambda lease: lease.granted_at)
        return ", then ".join(f"{lease.node or 'a removed node'} ({str(lease)[:8]})" for lease in leases[-5:])

    @admin.action(description="Cancel these jobs", permissions=["delete"])
    def cancel(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        for job in jobs:
            with suppress(lifecycle.NotAllowedError):
                lifecycle.cancel(job)


@admin.register(Project)
class ProjectAdmin(ReadOnlyAdmin):
    list_display = fields = ("start", "name", "owner", "schedule", "next_scan_at")
    search_fields = ("start", "name", "owner__username")
    actions = ("forget_facts",)

    @admin.action(description="Forget stored facts, and keep the reports", permissions=["delete"])
    def forget_facts(self, request: HttpRequest, projects: QuerySet[Project]) -> None:
        idle = list(projects.exclude(scan__state__in=Job.ACTIVE))
        StoreBatch.objects.filter(project__in=idle).delete()
        Scan.objects.filter(project__in=idle).update(has_facts=False)
        self.message_user(request, f"Done for the {len(idle)} that have no scan under way.")


@admin.register(Notice)
class NoticeAdmin(ReadOnlyAdmin):
    list_display = ("project", "channel", "created_at", "attempts", "due_at", "error")
