"""Debian's nginx and Apache on loopback, each with a configuration and a folder of its own."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPResponse
from pathlib import Path

import pytest
from ada_url import join_url

from tests.support.web import free_port, wait_until

_NGINX = """
daemon off;
master_process off;
pid {folder}/pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}/temp;
    fastcgi_temp_path {folder}/temp;
    proxy_temp_path {folder}/temp;
    scgi_temp_path {folder}/temp;
    uwsgi_temp_path {folder}/temp;
    server {{
        listen 127.0.0.1:{port};
        root {folder}/site;
        {more}
        include {folder}/rules.conf;
    }}
}}
"""
_APACHE = """
LoadModule mpm_prefork_module /usr/lib/apache2/modules/mod_mpm_prefork.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule rewrite_module /usr/lib/apache2/modules/mod_rewrite.so
ServerName site.test
Listen 127.0.0.1:{port}
PidFile {folder}/pid
ErrorLog {folder}/log
DocumentRoot {folder}/site
<Directory {folder}/site>
    AllowOverride FileInfo
</Directory>
<VirtualHost *:{port}>
    {more}
    IncludeOptional {folder}/rules.conf
</VirtualHost>
"""


@dataclass
class Server:
    port: int

    def ask(self, target):
        """The status, and where a browser would go next: for the site itself, without the origin."""
        origin = f"http://site.test:{self.port}"
        with socket.create_connection(("127.0.0.1", self.port), timeout=10) as connection:
            connection.sendall(f"GET {target} HTTP/1.0\r\nHost: site.test:{self.port}\r\n\r\n".encode())
            with HTTPResponse(connection) as response:
                response.begin()
                location = response.getheader("Location")
        return response.status, location and join_url(origin + target, location).removeprefix(origin)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def serving(kind, rules, pages=(), more=""):
    """`kind` is nginx, apache or htaccess; `more` is further configuration for the site."""
    program = _program("nginx" if kind == "nginx" else "apache2")
    with tempfile.TemporaryDirectory() as name:
        folder, server = Path(name), Server(free_port())
        (folder / "site").mkdir()
        for page in pages:
            (folder / "site" / page).parent.mkdir(parents=True, exist_ok=True)
            (folder / "site" / page).write_text("A live page")
        (folder / ("site/.htaccess" if kind == "htaccess" else "rules.conf")).write_text(rules)
        config, log = folder / "server.conf", folder / "log"
        template = _NGINX if kind == "nginx" else _APACHE
        config.write_text(template.format(folder=folder, port=server.port, more=more))
        words = ["-e", log, "-c", config] if kind == "nginx" else ["-X", "-d", folder, "-f", config]
        with log.open("a") as errors:
            process = subprocess.Popen(
                [program, *words], stderr=errors, start_new_session=True, **_without_root(folder)
            )
        try:
            wait_until(lambda: process.poll() is not None or server.is_listening())
            assert process.poll() is None, log.read_text()
            yield server
        finally:
            process.kill()
            process.wait()


def _program(name):
    """Its path. CI must have it; elsewhere its tests are skipped."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path and not os.environ.get("CI"):
        pytest.skip(f"needs {name}")
    assert path, f"{name} is not installed"
    return path


def _without_root(folder):
    """Arguments for Popen. Root hands the folder and the server to nobody."""
    if os.getuid() != 0:
        return {}
    for path in (folder, *folder.rglob("*")):
        shutil.chown(path, "nobody")
    return {"user": "nobody", "group": "nogroup", "extra_groups": []}
