from linkcheck.service.models import Finding
from tests.support.pdfs import pdf


def test_a_place_keeps_its_page_number(web, ada, run_scan):
    web.page("/", web.serve("/a.pdf", body=pdf([], ["/gone"]), type="application/pdf"))

    scan = run_scan(ada.project(web.home, options={"pdf": True}))

    found = ada.api("GET", f"/scans/{scan.pk}/rows/{Finding.objects.get().key}/places").json()["items"]
    assert [(place["page"], place["pdf_page"]) for place in found] == [(web.url("/a.pdf"), 2)]
