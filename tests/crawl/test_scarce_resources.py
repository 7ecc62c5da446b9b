"""Too little of something gets a report all the same, or a sentence that names what is lacking."""

import os
import resource
import subprocess
import sys

import pytest

from tests.support.web import moved

# Root may write anywhere, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set", "-dac_override,-fowner"] if os.geteuid() == 0 else []


def command(scan, *words, prefix=(), **options):
    words = [*prefix, sys.executable, "-m", "linkcheck", *words]
    return subprocess.run(words, cwd=scan.folder, env=scan.env, capture_output=True, text=True, **options)


def test_a_read_only_store_can_be_read_and_is_not_blamed_on_the_disk(web, scan):
    web.page("/", "/gone")
    scan()
    for path in (*scan.out.iterdir(), scan.out):
        path.chmod(0o500)

    assert "1 broken address found" in command(scan, "report", "out", "--list", prefix=AS_A_USER).stdout
    assert (
        "(it is read-only): make it writable"
        in command(scan, web.home, "--out", "out", prefix=AS_A_USER).stderr
    )
    scan.out.chmod(0o700)


@pytest.mark.parametrize("limit", [8, 20, 63, 64])
def test_few_file_descriptors(web, scan, limit):
    web.page("/", *(web.page(f"h{n}/") for n in range(100)))

    def restrict():
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

    result = command(scan, web.home, "--allow-networks", "127.0.0.1/32", preexec_fn=restrict)

    if limit < 64:
        assert (result.returncode, result.stderr.count("\n"), "ulimit -n" in result.stderr) == (2, 1, True)
    else:
        assert (result.returncode, "Nothing is broken" in result.stdout) == (0, True)


def test_an_address_of_very_many_folders_takes_little_memory(web, scan):
    deep = "/d" * 20_000
    web.page(
        "/", web.page(f"{deep}/guide"), "/guide", web.serve(f"/old{deep}", moved(web.page(f"/new{deep}")))
    )
    scan.patch("import resource; resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)")

    assert scan().reasons == {web.url("/guide"): "not_found", web.url(f"/old{deep}"): "redirect"}
