"""Nothing that linkcheck did not write is destroyed."""


def test_a_report_that_is_the_users_or_that_they_changed_is_moved_aside(web, scan):
    web.page("/", "/gone")
    scan.write({"out/report.csv": "quarter,sales\n"})

    assert "is now report.csv.1.bak" in scan().stdout
    assert ".bak" not in scan().stdout
    annotated = (scan.out / "report.csv").read_bytes() + b"ask the baker\r\n"
    scan.write({"out/report.csv": annotated})
    result = scan()

    assert {path.name: path.read_bytes() for path in scan.out.glob("*.bak")} == {
        "report.csv.1.bak": b"quarter,sales\n",
        "report.csv.2.bak": annotated,
    }
    assert [line["url"] for line in result.csv] == [web.url("/gone")]


def test_a_list_of_sites_survives_under_the_rankings_name(web, scan):
    scan.write({"out/ranking.csv": web.home})

    assert scan.command("rank", "out/ranking.csv").status == 0
    assert (scan.out / "ranking.csv.1.bak").read_text() == web.home
