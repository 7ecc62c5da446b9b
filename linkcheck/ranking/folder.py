"""Keeps each site's record in a file of its own, so that a run that is stopped loses none."""

import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from linkcheck.core.errors import ScanError
from linkcheck.formats.files import write_files
from linkcheck.ranking.records import SiteRecord

FORMAT = 1


def load(out: Path, site: SiteRecord, remarks: list[str]) -> SiteRecord:
    """Loads a site's record, or returns `site` if there is none that is readable. Raises ScanError."""
    path = _path_of(out, site)
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise ScanError(f"{path} was written by a newer linkcheck: upgrade, or choose another --out.")
        return replace(SiteRecord.of(stored), start=site.start)
    except FileNotFoundError:
        return site
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        remarks.append(f"{path} cannot be read, so {site.site} starts a new baseline.")
        return site


def save(out: Path, record: SiteRecord) -> None:
    """Saves a site's record. Raises OSError."""
    write_files({_path_of(out, record): partial(json.dump, {"format": FORMAT, **asdict(record)})})


def _path_of(out: Path, site: SiteRecord) -> Path:
    return out / "sites" / f"{quote(site.site, safe='')[:240]}.json"
