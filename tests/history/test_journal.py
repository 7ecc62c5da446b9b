import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from linkcheck.core.facts import Need, Result
from linkcheck.extract.document import Document
from linkcheck.node import wire
from linkcheck.store import journal
from linkcheck.store.store import Store

SITE = "https://site.test/"


@contextmanager
def rebuilt(batches):
    with tempfile.TemporaryDirectory() as folder:
        journal.rebuild(Path(folder), (wire.unpack(wire.pack(batch)) for batch in batches))
        yield Path(folder)


def contents(folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as db:
        return [line for line in db.iterdump() if not line.startswith('INSERT INTO "changed"')]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["answer", "read", "forget", "want", "send"]), st.integers(0, 3), st.text())
    )
)
def test_batches_rebuild_the_store_and_so_does_the_whole(steps):
    batches = []
    with rebuilt([]) as folder:
        store = Store(folder, SITE, [], resume=False)
        for step, number, text in [*steps, ("send", 0, "")]:
            url = f"{SITE}{number}"
            address = store.addresses.find(url) or store.addresses.add(url, Need.LINKED, 0, 0)
            if step == "answer":
                store.addresses.record(address, Result(url, 200, detail=text))
            elif step == "read":
                store.documents.record(address, Document(url, url, title=text), [number, 2**40], is_page=True)
            elif step == "forget":
                store.addresses.forget_result(url)
            elif step == "want":
                address.depth += 1
                store.addresses.update(address)
            else:
                store.commit()
                batches += filter(None, [store.journal.take_changes()])
        whole = list(store.journal.whole())
        store.close()

        with rebuilt(batches) as from_batches, rebuilt(whole) as from_whole:
            assert contents(from_batches) == contents(from_whole) == contents(folder)
