"""The ranking's forms: asking for a site, disputing a link, and having a site removed."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.crypto import salted_hmac

from linkcheck.core import urls
from linkcheck.core.errors import ScanError
from linkcheck.ranking.records import SiteRecord
from linkcheck.ranking.site_list import site_named
from linkcheck.service import outside
from linkcheck.service.models import RankedSite

PROOF_PATH = "/.well-known/linkcheck-removal.txt"


class SiteForm(forms.Form):
    site = forms.CharField(
        label="Measure a site", max_length=2000, help_text="Such as example.com. The result is public."
    )

    def clean_site(self) -> SiteRecord:
        try:
            site = site_named(self.cleaned_data["site"])
        except ValueError as error:
            raise forms.ValidationError(f"This must be {error}.") from None
        if outside.is_private(site.start, settings.RANKING_NETWORKS):
            raise forms.ValidationError(outside.PRIVATE)
        return site


class ReviewForm(forms.Form):
    message = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 3}))
    email = forms.EmailField(
        label="Your e-mail address",
        required=False,
        max_length=254,
        help_text="Optional, for questions. It is not published.",
    )

    def __init__(self, data: Any, site: RankedSite) -> None:
        super().__init__(data, label_suffix="")
        self.site = site


class DisputeForm(ReviewForm):
    def __init__(self, data: Any, site: RankedSite) -> None:
        super().__init__(data, site)
        result = site.record.result
        broken = {link["url"]: link["url"] for link in result.broken_links} if result else {}
        self.fields["link"] = forms.ChoiceField(label="The link that is not broken", choices=broken)
        self.fields["message"].label = "What you see when you open it"
        self.order_fields(["link"])


class RemovalForm(ReviewForm):
    message = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 3}), required=False)

    @property
    def proof_url(self) -> str:
        return urls.origin_of(self.site.record.start) + PROOF_PATH

    @property
    def proof(self) -> str:
        """The line to publish. It is the same for everyone: only the site's owner can put it there."""
        return f"linkcheck-removal={salted_hmac('linkcheck.removal', self.site.host).hexdigest()}"

    def clean(self) -> None:
        if self.errors:
            return
        try:
            text = outside.read(self.proof_url, settings.RANKING_NETWORKS)
        except ScanError as error:
            raise forms.ValidationError(f"The file could not be read. {error}") from None
        if self.proof.encode() not in text.replace(b"\0", b""):  # as in UTF-16
            raise forms.ValidationError("The file does not hold that line.")
