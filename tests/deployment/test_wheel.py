import os
import subprocess
import sys
import zipfile


def test_a_wheel_runs_a_scan_outside_the_checkout(web, scan, checkout, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("linkcheck_scrapy-*.whl"))) as wheel:
        wheel.extractall(installed)
    scan.env["PYTHONPATH"] += f"{os.pathsep}{installed}"
    assert "linkcheck = linkcheck.cli.app:main" in next(installed.glob("*/entry_points.txt")).read_text()
    scan.patch(f"import linkcheck; assert linkcheck.__file__.startswith({str(installed)!r})")
    web.page("/", "/gone")

    assert scan().reasons == {web.url("/gone"): "not_found"}
    assert scan.command(web.home).status == 1
