from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.throttle.pace import MAX_WAIT, Pace, retry_after


@pytest.mark.parametrize(
    ("header", "servers_date", "seconds"),
    [
        ("7", "", 7),
        ("Wed, 01 Jan 2025 00:00:30 GMT", "", 30),
        ("Wed, 01 Jan 2020 00:00:30 GMT", "Wed, 01 Jan 2020 00:00:20 GMT", 10),
        ("Wed, 01 Jan 2020 00:00:30 GMT", "", 0),
        ("soon", "", None),
    ],
)
def test_retry_after(header, servers_date, seconds):
    assert retry_after(header, servers_date, datetime(2025, 1, 1, tzinfo=UTC)) == seconds


@given(st.lists(st.none() | st.floats(0, MAX_WAIT), min_size=6))
def test_a_host_that_only_refuses_is_waited_for_a_minute_at_most(asked_for):
    pace, now = Pace(since=0.0), 0.0
    for asked in asked_for:
        if not pace.back_off(sent_at=now, now=now, asked=asked, most_pauses=5, news=True):
            break
        assert pace.since >= now + (asked or 0)
        now = pace.since
    else:
        pytest.fail("it was never given up")
    assert now <= MAX_WAIT
