"""The user's own account: e-mail address, limits and API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from linkcheck.service.access import user_of
from linkcheck.service.models import ApiToken, Limits


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="E-mail address", help_text="Where alerts go.", required=False, max_length=254
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What a new token is for", max_length=100)


@never_cache
def show(request: HttpRequest) -> HttpResponse:
    user, new_token = user_of(request), None
    email_form = EmailForm(
        request.POST if "email" in request.POST else None, initial={"email": user.email}, label_suffix=""
    )
    token_form = TokenForm(request.POST if "name" in request.POST else None, label_suffix="")
    if email_form.is_valid():
        user.email = email_form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, "Your e-mail address is saved.")
        return redirect("account")
    if token_form.is_valid():
        new_token, token_form = (
            ApiToken.issue(user, token_form.cleaned_data["name"]),
            TokenForm(label_suffix=""),
        )
    context = {
        "email_form": email_form,
        "token_form": token_form,
        "new_token": new_token,
        "tokens": ApiToken.objects.filter(user=user).order_by("pk"),
        "limits": Limits.of(user),
    }
    return render(request, "service/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(ApiToken, user=user_of(request), pk=token_id).delete()
    return redirect("account")
