"""A project's settings, for its page and for the API. The scan's fields derive from the option list."""

import json
from collections.abc import Iterator
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.utils import timezone

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.options import OPTIONS, PROFILES, Option, parse_address, parse_one
from linkcheck.service import outside, schedules
from linkcheck.service.models import Job, Project, Scan
from linkcheck.service.security import seal
from linkcheck.signin.tokens import HIDDEN
from linkcheck.suggestions.rules_file import check_rules

SECRETS = ("login", "header", "webhook")
_CEILINGS = {"per_host": 8, "timeout": 60}  # nodes, and the sites that they scan, are shared with others
_LEAST_RATE = 0.1
_WHOLE_CHARACTERS = RegexValidator(r"[\ud800-\udfff]", "This is not valid Unicode.", inverse_match=True)
_TIME_ZONES = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
_PLAIN_FIELDS = ("start", "name", "schedule", "weekday", "time", "time_zone", "send_email", "rules")


def user_options() -> dict[str, Option]:
    """The options that users may set, except the start and the secrets, which have their own fields."""
    left_out = {"start", "header"} | (set() if settings.ALLOW_RENDER else {"render"})
    return {name: option for name, option in OPTIONS.items() if not option.local and name not in left_out}


def default_of(name: str) -> str:
    return "full" if name == "profile" else OPTIONS[name].default_in("full")


def _option_field(name: str, option: Option) -> forms.Field:
    about: dict[str, Any] = {
        "label": name.replace("_", " ").capitalize().replace(" url", " URL"),
        "help_text": option.help.replace("`", ""),
        "required": False,
    }
    if option.is_switch:
        return forms.BooleanField(**about)
    if name == "profile":
        return forms.ChoiceField(choices={each: each for each in PROFILES}, **about)
    if option.repeatable:
        about["help_text"] += " One per line."
        return forms.CharField(max_length=20_000, widget=forms.Textarea({"rows": 2}), **about)
    return forms.CharField(max_length=500, widget=forms.TextInput({"placeholder": default_of(name)}), **about)


def _secret_field(label: str, help_text: str, widget: forms.Widget) -> forms.Field:
    widget.attrs["autocomplete"] = "new-password"
    return forms.CharField(label=label, help_text=help_text, widget=widget, max_length=8000, required=False)


class _BlankTextarea(forms.Textarea):
    def format_value(self, value: Any) -> str:
        """Always empty, so that a secret is never sent back."""
        return ""


class ProjectForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices={zone: zone for zone in _TIME_ZONES})
    rules = forms.CharField(
        max_length=200_000,
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Sites that have moved, and soft 404s, as in a rules file.",
    )
    login = _secret_field(
        "Login", "user:password, for a site behind HTTP authentication.", forms.PasswordInput()
    )
    header = _secret_field(
        "Headers", "Name: value, one per line. Sent only to this site.", _BlankTextarea({"rows": 2})
    )
    webhook = _secret_field("Webhook", "An address that gets each alert as JSON.", forms.PasswordInput())

    class Meta:
        model = Project
        fields = _PLAIN_FIELDS
        labels = {"start": "Address", "send_email": "Send me an e-mail", "weekday": "Day, if weekly"}  # noqa: RUF012
        help_texts = {"start": "Such as example.com", "name": "Optional."}  # noqa: RUF012
        widgets = {"time": forms.TimeInput({"type": "time"}, "%H:%M")}  # noqa: RUF012

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, instance=project, label_suffix="")
        self._timing_before = _timing_of(project)
        self._login_in_start = ""
        for name, option in user_options().items():
            self.fields[name] = _option_field(name, option)
            if option.is_switch:
                self.initial[name] = parse_one(name, project.options.get(name, option.default))
            else:
                self.initial[name] = project.options.get(name, "full" if name == "profile" else "")
        for name in SECRETS:
            if getattr(project, f"sealed_{name}"):
                self.fields[name].widget.attrs["placeholder"] = "Stored. Leave this empty to keep it."
                label = f"Remove the stored {str(self.fields[name].label).lower()}"
                self.fields[f"remove_{name}"] = forms.BooleanField(label=label, required=False)
        for field in self.fields.values():
            if isinstance(field, forms.CharField):
                field.validators = [*field.validators, _WHOLE_CHARACTERS]

    def groups(self) -> Iterator[tuple[str, list[forms.BoundField], bool]]:
        """Each group's title, its fields, and whether it is folded away."""
        switches = [name for name, option in user_options().items() if option.is_switch]
        others = [name for name in user_options() if name not in switches]
        for title, names, is_rare in (
            ("Site", ["start", "name"], False),
            ("Schedule", ["schedule", "weekday", "time", "time_zone"], False),
            ("When a link breaks, or a scan fails", ["send_email", "webhook", "remove_webhook"], False),
            ("What to check", switches, False),
            ("Limits and rules", [*others, "rules"], True),
            ("Signing in to the site", ["login", "header", "remove_login", "remove_header"], True),
        ):
            fields = [self[name] for name in names if name in self.fields]
            yield title, fields, is_rare and not any(field.errors for field in fields)

    def clean_start(self) -> str:
        try:
            start = parse_address(self.cleaned_data["start"])
        except ValueError as error:
            raise forms.ValidationError(f"This must be {error}.") from None
        if self.instance.pk and urls.site_of(start.url) != self.instance.site:
            raise forms.ValidationError(
                f"This project holds the history of {self.instance.site}: add another site."
            )
        if len(urls.site_of(start.url)) > 260:
            raise forms.ValidationError("This host's name is too long.")
        if outside.is_private(start.url, settings.ALLOWED_NETWORKS):
            raise forms.ValidationError(outside.PRIVATE)
        self._login_in_start = start.login.decode(errors="replace")
        if start.secrets or HIDDEN not in start.url:  # or else the stored ones stay
            self.instance.sealed_parameters = seal(json.dumps(start.secrets)) if start.secrets else ""
        return start.url

    def clean_login(self) -> str:
        login: str = self.cleaned_data["login"]
        if login and ":" not in login:
            raise forms.ValidationError("Write the user name, a colon and the password.")
        return login

    def clean_header(self) -> str:
        header: str = self.cleaned_data["header"]
        self._check_option("header", header)
        return header

    def clean_webhook(self) -> str:
        if not (text := self.cleaned_data["webhook"]):
            return ""
        try:
            address = parse_address(text).url
        except ValueError as error:
            raise forms.ValidationError(f"This must be {error}.") from None
        if outside.is_private(address, settings.ALLOWED_NETWORKS):
            raise forms.ValidationError(outside.PRIVATE)
        return urls.complete_typed(text).href

    def clean_rules(self) -> str:
        rules: str = self.cleaned_data["rules"]
        try:
            check_rules(rules)
        except ScanError as error:
            raise forms.ValidationError(str(error)) from None
        return rules

    def clean_send_email(self) -> bool:
        wanted: bool = self.cleaned_data["send_email"]
        if wanted and not settings.EMAIL_HOST:
            raise forms.ValidationError("The operator has not set up e-mail.")
        if wanted and not self.instance.owner.email:
            raise forms.ValidationError("First give your account an e-mail address.")
        return wanted

    def clean(self) -> None:
        for name, option in user_options().items():
            if not option.is_switch and self.cleaned_data.get(name):
                self._check_option(name, self.cleaned_data[name])
        self.cleaned_data["login"] = self.cleaned_data.get("login") or self._login_in_start
        signs_in = any(self._will_have(name) for name in ("login", "header"))
        if Scan.objects.filter(
            project=self.instance.pk or 0, state__in=Job.ACTIVE, signs_in=not signs_in
        ).exists():
            self.add_error("login", "A scan is under way: let it end before you add or remove signing in.")

    def _will_have(self, secret: str) -> bool:
        is_kept = getattr(self.instance, f"sealed_{secret}") and not self.cleaned_data.get(f"remove_{secret}")
        return bool(self.cleaned_data.get(secret) or is_kept)

    def _check_option(self, name: str, text: str) -> None:
        lines = text.splitlines() if OPTIONS[name].repeatable else [text]
        try:
            values = [parse_one(name, line) for line in lines if line.strip()]
        except ScanError as error:
            self.add_error(name, str(error).replace(f"The option {name}", "This"))
            return
        if name in _CEILINGS and values[0] > _CEILINGS[name]:
            self.add_error(name, f"This may be {_CEILINGS[name]} at most.")
        elif name == "rate" and values[0] is not None and values[0] < _LEAST_RATE:
            self.add_error(name, f"This must be {_LEAST_RATE} at least.")
        elif name == "site_url":
            self.cleaned_data[name] = values[0] or ""  # without any password

    def save(self, commit: bool = True) -> Project:
        project: Project = super().save(commit=False)
        texts = {name: _as_text(self.cleaned_data[name]) for name in user_options()}
        # The profile's own defaults are the empty fields, so only a switch can repeat its default.
        project.options = {
            name: text
            for name, text in texts.items()
            if text and not (OPTIONS[name].is_switch and text == default_of(name))
        }
        for name in SECRETS:
            if self.cleaned_data[name] or self.cleaned_data.get(f"remove_{name}"):
                setattr(project, f"sealed_{name}", seal(self.cleaned_data[name]))
        if not project.pk or _timing_of(project) != self._timing_before:
            project.next_scan_at = schedules.next_scan(project, timezone.now())
            project.save()
        else:  # the scheduler may have moved the next scan on meanwhile
            project.save(
                update_fields=[
                    *_PLAIN_FIELDS,
                    "options",
                    *(f"sealed_{name}" for name in (*SECRETS, "parameters")),
                ]
            )
        return project


def _timing_of(project: Project) -> tuple[object, ...]:
    return project.schedule, project.weekday, project.time, project.time_zone


def _as_text(value: str | bool) -> str:
    return str(value).lower() if isinstance(value, bool) else value
