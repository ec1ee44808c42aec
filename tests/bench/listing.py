"""`sessions list`, `inbox` and `report` with 2,000 indexed sessions, against importing the libraries that they need."""

import sys
import time

from bench.harness import fast_session, side_by_side, throwaway, timed, work, write_sessions
from support.machine import RASHOMON


def measure():
    with throwaway() as machine:
        write_sessions(machine, 2000, 20, noise=200)
        machine.install()
        work(fast_session(machine), 100)
        first, _ = timed([RASHOMON, "sessions", "list"])
        yield "first index of 2,000 small sessions (s)", first, None

        def job(*command):
            return lambda: timed(command, cwd=machine.project)[0]

        jobs = [job(sys.executable, "-c", "import typer, rich.table, msgspec")]
        jobs += [job(RASHOMON, "sessions", "list"), job(RASHOMON, "report")]
        imports, listing, report = side_by_side(30, *jobs)
        yield "baseline: import typer, rich.table, msgspec (ms)", imports * 1000, None
        yield "sessions list, 2,000 indexed sessions / baseline", listing / imports, 1.5
        yield "report on a session of 100 calls that is under way / baseline", report / imports, 1.5
        imports, inbox = side_by_side(30, jobs[0], job(RASHOMON, "inbox"))
        yield "inbox, 2,000 indexed sessions, all of the last day / baseline", inbox / imports, 1.5
        machine.run("daemon", "restart")
        time.sleep(10)  # until its first look at the index is over
        imports, report = side_by_side(30, jobs[0], jobs[2])
        yield "report on that session, once it has left the daemon's memory / baseline", report / imports, 1.5
