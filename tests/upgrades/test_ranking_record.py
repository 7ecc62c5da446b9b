"""A ranking's records that a release wrote must open whole."""

import json

from tests.upgrades import site


def test_format_1_keeps_its_score_and_evidence(scan):
    record = (site.HERE / "ranking_record_1.json").read_text()
    scan.write({"sites.txt": site.SITE, "out/sites/example.test.json": record})

    result = scan.command("rank", "sites.txt", "--cache-days", "99999")

    (entry,) = json.loads((scan.out / "ranking.json").read_text())["sites"]
    assert (result.stderr, entry["score"], entry["healthy"], entry["unknown"]) == ("", 73.7, 14, 1)
    assert entry["broken_links"] == json.loads(record)["result"]["broken_links"]
