import os
import runpy
import socket

import pycares
import pytest
from django.test import Client
from django.utils import timezone

from linkcheck.service import lifecycle
from linkcheck.service.models import ApiToken, Node, Project
from linkcheck.service.queue import leases
from tests.support import service as real
from tests.support.scanner import ROOT


@pytest.fixture(autouse=True)
def fake_dns(monkeypatch):
    """Forms and webhooks look names up in this process."""
    monkeypatch.setattr(socket, "getaddrinfo", socket.getaddrinfo)
    monkeypatch.setattr(pycares.Channel, "query", pycares.Channel.query)
    runpy.run_path(ROOT / "tests/support/fake_dns/sitecustomize.py")
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def make_service(tmp_path):
    made = []

    def make(**arguments):
        made.append(real.Service(tmp_path, **arguments))
        return made[-1].start()

    yield make
    for service in made:
        service.stop()
        assert "Traceback" not in service.log.read_text()


@pytest.fixture
def make_node(tmp_path):
    made = []

    def make(name):
        made.append(real.ScrapydNode(tmp_path / name))
        return made[-1].start()

    yield make
    for node in made:
        node.kill()


@pytest.fixture
def postgres():
    if not real.postgres_programs().name and not os.environ.get("CI"):
        pytest.skip("needs Debian's PostgreSQL")
    with real.postgres() as url:
        yield url


class Visitor(Client):
    """A signed-in user, with the API as `api`."""

    def __init__(self, user):
        super().__init__()
        self.force_login(user)
        self.user, self._token = user, ApiToken.issue(user, "tests")

    def api(self, method, path, **body):
        call = getattr(Client(headers={"Authorization": f"Bearer {self._token}"}), method.lower())
        return call(f"/api{path}", body, content_type="application/json")

    def project(self, start, **fields):
        answer = self.api("POST", "/projects", start=start, **fields)
        assert answer.status_code == 201, answer.content
        return Project.objects.get(pk=answer.json()["id"])


@pytest.fixture
def make_visitor(django_user_model):
    return lambda name: Visitor(
        django_user_model.objects.create_user(name, f"{name}@example.test", real.PASSWORD)
    )


@pytest.fixture
def ada(make_visitor):
    return make_visitor("ada")


@pytest.fixture
def node(db):
    return Node.objects.create(name="node", url="http://127.0.0.1:1/", seen_at=timezone.now(), slots=3)


@pytest.fixture
def run_job(live_server, node, scan):
    """Runs the next job of the queue as Scrapyd would."""

    def run():
        Node.objects.update(seen_at=timezone.now())
        lease = next(leases.grant())
        scan.run("scrapy", "crawl", "site", "-a", f"lease={live_server.url}/node/{lease.id}/")

    return run


@pytest.fixture
def run_scan(run_job):
    def run(project):
        scan = lifecycle.start(project)
        run_job()
        scan.refresh_from_db()
        return scan

    return run
