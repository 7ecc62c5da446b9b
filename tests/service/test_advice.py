import html


def test_advice_names_the_services_buttons_and_settings(web, ada, run_scan):
    def page_of(scan):
        return html.unescape(ada.get(scan.get_absolute_url()).content.decode())

    web.page("/", web.page("/a"))
    project = ada.project(web.home, options={"max_pages": 1})

    page = page_of(run_scan(project))
    assert "cut short by the setting Max pages at 1. Go on with Resume and" in page
    assert "resume=" not in page

    web.serve("/robots.txt", body="User-agent: *\nDisallow: /", type="text/plain")
    assert "use the setting Robots off." in page_of(run_scan(project))
