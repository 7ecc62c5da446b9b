import pytest

from linkcheck.signin.login_pages import is_sign_in

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (f"{SITE}/users/sign_in", True),
        (f"{SITE}/wp-login.php?redirect_to=x", True),
        (f"{SITE}/oauth2/v2/auth?client_id=1", True),
        ("https://accounts.example.com/v3/start?continue=x", True),
        (f"{SITE}/idp/profile/SAML2/Redirect/SSO?execution=e1s1", True),
        (f"{SITE}/adfs/ls/?wa=wsignin1.0", True),
        (f"{SITE}/password", True),
        (f"{SITE}/reference/cli/docker/login/", False),
        (f"{SITE}/docs/login/setup.html", False),
        (f"{SITE}/blog/login-forms-done-right", False),
        ("https://auth.example.com/docs", False),
    ],
)
def test_sign_in_pages(url, expected):
    assert is_sign_in(url) is expected
