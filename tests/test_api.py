from concurrent.futures import ThreadPoolExecutor

import pytest

from linkcheck.api import ScanError, scan


def test_it_can_be_called_again_and_from_threads(tmp_path):
    def check(name):
        (tmp_path / name).mkdir()
        (tmp_path / name / "index.html").write_text(f'<a href="{name}.pdf">x</a><a href="skipped">x</a>')
        return scan(
            tmp_path / name, out=tmp_path / f"{name}-out", exclude=["skipped"], max_pages=None, external=False
        )

    with ThreadPoolExecutor() as pool:
        reports = [check("a"), *pool.map(check, "bc")]

    assert [[row.pages[0]["raw"] for row in report.broken_links] for report in reports] == [
        ["a.pdf"],
        ["b.pdf"],
        ["c.pdf"],
    ]
    assert (reports[0].complete, reports[0].not_checked[0]["reason"]) == (True, "excluded")
    assert (reports[0].out / "report.html").exists()


def test_no_report_is_an_error(tmp_path):
    with pytest.raises(ScanError, match="no option 'max_pagse'"):
        scan(tmp_path, max_pagse=1)
    with pytest.raises(ScanError, match="holds no HTML file"):
        scan(tmp_path, out=tmp_path / "out")
