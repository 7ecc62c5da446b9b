"""Every route. All need a sign-in, unless their view says otherwise."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy

from linkcheck.service import api, lifecycle
from linkcheck.service.queue import node_api
from linkcheck.service.views import account, assets, projects, report, scan_page

_of_project = [
    path("", projects.show, name="project"),
    path("settings/", projects.edit, name="edit_project"),
    path("delete/", projects.delete, name="delete_project"),
    path("scan/", projects.scan_now, name="scan_now"),
]
_of_scan = [
    path("", scan_page.show, name="scan"),
    path("progress/", scan_page.progress, name="progress"),
    path("cancel/", scan_page.act, {"action": lifecycle.cancel}, name="cancel"),
    path("resume/", scan_page.act, {"action": lifecycle.resume}, name="resume"),
    path("report.<slug:form>", scan_page.export, name="export"),
    path("rows/<slug:key>/", report.row, name="row"),
    path("rows/<slug:key>/mark/", scan_page.mark, name="mark"),
]
_of_lease = [
    path("claim", node_api.claim, name="lease_claim"),
    path("store/<int:after>", node_api.store),
    path("site", node_api.site),
    path("archive", node_api.archive),
    path("progress", node_api.progress),
    path("batches/<int:number>/<slug:kind>", node_api.batch),
]
_change_password = auth.PasswordChangeView.as_view(
    template_name="service/password.html", success_url=reverse_lazy("account")
)

urlpatterns = [
    path("", projects.dashboard, name="dashboard"),
    path("sites/new/", projects.edit, name="add_project"),
    path("sites/<int:project_id>/", include(_of_project)),
    path("scans/<int:scan_id>/", include(_of_scan)),
    path("account/", account.show, name="account"),
    path("account/password/", _change_password, name="password"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("assets/<name>", assets.serve, name="asset"),
    path("favicon.ico", assets.serve, {"name": "icon.svg"}),
    path("api/", api.routes()),
    path("node/<uuid:lease_id>/", include(_of_lease)),
    path("", include("linkcheck.service.ranking.urls")),
    path("admin/", admin.site.urls),
]
