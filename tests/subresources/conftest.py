import ssl

import pytest
import trustme


@pytest.fixture
def secure(make_web, scan):
    """The same hosts over https, where the scan starts."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test", "other.test").configure_cert(context)
    authority.cert_pem.write_to_path(scan.folder / "ca.pem")
    scan.env["SSL_CERT_FILE"] = str(scan.folder / "ca.pem")
    web = make_web(tls=context)
    scan.defaults["start"] = web.home
    return web
