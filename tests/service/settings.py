import os
import tempfile
from unittest import mock

_variables = {"LINKCHECK_SECRET_KEY": "tests", "LINKCHECK_ALLOW_NETWORKS": "127.0.0.1/32", "DATABASE_URL": ""}
with mock.patch.dict(os.environ, _variables):
    from linkcheck.service.settings import *  # noqa: F403
    from linkcheck.service.settings import DATABASES

# In a file, as jobs reach it through a server's threads.
DATABASES["default"]["TEST"] = {"NAME": f"{tempfile.gettempdir()}/linkcheck-test-{os.getpid()}.sqlite"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
