import gzip
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.transport.compression import DamagedError, decompress, zstd

PACKERS = [
    ("gzip", gzip.compress),
    ("X-GZip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", brotli.compress),
    ("zstd", zstd.compress),
    ("gzip, br", lambda data: brotli.compress(gzip.compress(data))),
]


@given(st.sampled_from(PACKERS), st.binary(min_size=1), st.data())
def test_a_whole_body_is_told_from_any_part_of_it(packer, body, more):
    coding, pack = packer
    packed = pack(body)

    assert decompress(packed, coding, 10_000) == (body, True)
    part, is_whole = decompress(packed[: more.draw(st.integers(1, len(packed) - 1))], coding, 10_000)
    assert body.startswith(part) and not is_whole


@pytest.mark.parametrize(("coding", "pack"), PACKERS)
def test_it_stops_at_the_limit(coding, pack):
    assert len(decompress(pack(bytes(10**7)), coding, 100_000)[0]) < 300_000


def test_what_browsers_overlook():
    assert decompress(gzip.compress(b"a") + b"\n<!-- cached -->", "gzip", 99) == (b"a", True)
    assert decompress(gzip.compress(b"a") + gzip.compress(b"b"), "gzip", 99) == (b"ab", True)
    assert decompress(b"a", "utf-8", 99) == (b"a", True)
    with pytest.raises(DamagedError):
        decompress(b"not gzip at all", "gzip", 99)
