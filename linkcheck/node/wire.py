"""What a node and the application send each other. docs/service-nodes.md describes the exchange."""

import json
import zlib
from collections.abc import Callable
from enum import StrEnum
from typing import Any

PROJECT = "linkcheck"  # its name in Scrapyd
MAX_BATCH_BYTES = 100 * 2**20


class Kind(StrEnum):
    """The kind of a batch."""

    FACTS = "facts"  # what the store has gained since the last one
    STORE = "store"  # a part of the whole store, after its report
    REPORT = "report"  # records of the report's tables
    RESULT = "result"  # the last batch of a scan that has a report
    ATTEMPT = "attempt"  # the only batch of a ranking's measurement
    FAILURE = "failure"  # the last batch of a job that has neither
    RELEASE = "release"  # the node is stopping, so another should take over


def pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":"), check_circular=False).encode(), 1)


def unpack(packed: bytes | memoryview, sanitise: Callable[[str], str] = str) -> Any:
    return json.loads(sanitise(zlib.decompress(packed).decode()))
