"""The program that parser processes run: a pickled job in, its pickled document or exception out."""

import gc
import os
import pickle
import signal
import struct
import sys
from contextlib import suppress

# Loaded while the scan starts, and not when its first page arrives.
import linkcheck.extract.html  # noqa: F401
from linkcheck.extract.document import with_addresses

MAX_SECONDS = 15
MAX_MEGABYTES = 1024
LENGTH = struct.Struct("<Q")


def serve() -> None:
    import resource

    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEGABYTES * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if hasattr(os, "SCHED_BATCH"):
        with suppress(OSError):  # a new job then wakes this process without taking the crawl's core from it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    gc.freeze()
    gc.set_threshold(50_000)  # parsing makes many objects and few cycles
    jobs, results = sys.stdin.buffer, sys.stdout.buffer
    while header := jobs.read(LENGTH.size):
        job = jobs.read(*LENGTH.unpack(header))
        signal.alarm(MAX_SECONDS)  # ends the process, even inside a parser's C code
        try:
            result = pickle.dumps(with_addresses(pickle.loads(job)))
        except Exception as error:
            result = pickle.dumps(error)
        signal.alarm(0)
        results.write(LENGTH.pack(len(result)) + result)
        results.flush()


if __name__ == "__main__":
    serve()
