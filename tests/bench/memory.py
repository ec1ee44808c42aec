"""The daemon's memory after 100,000 events, and what it does while idle. Linux only."""

import re
import time
from pathlib import Path

from bench.harness import fast_session, throwaway, work


def status(pid, field):
    return int(re.search(rf"^{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)[1])


def one_long_session():
    with throwaway() as machine:
        machine.install()
        long = fast_session(machine)
        for _ in range(6):
            work(long, 5000)
            work(fast_session(machine), 400)
        time.sleep(3)
        work(fast_session(machine), 20)
        long.send = machine.hook
        missed = "CONTRADICTED" not in str(long.false_turn())
        yield "recaps lost by a session of 30,000 calls beside 7 others", int(missed), 0
        yield "daemon with those, peak (MB)", status(machine.daemon_pid(), "VmHWM") / 1024, 150


def measure():
    yield from one_long_session()
    with throwaway() as machine:
        machine.install()
        pid = machine.daemon_pid()
        yield "daemon at start (MB)", status(pid, "VmRSS") / 1024, None
        for _ in range(20):
            work(fast_session(machine), 2400)
        events = machine.json("daemon", "status")["events"]
        yield f"daemon after {events:,} events in 20 sessions, peak (MB)", status(pid, "VmHWM") / 1024, 100
        time.sleep(90)  # until the index has caught up
        workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        yield "its workers that stay (MB)", sum(status(worker, "VmRSS") for worker in workers) / 1024, None
        before = [status(each, "voluntary_ctxt_switches") for each in (pid, *workers)]
        time.sleep(30)
        after = [status(each, "voluntary_ctxt_switches") for each in (pid, *workers)]
        yield "wake-ups a second while idle, workers included", (sum(after) - sum(before)) / 30, 1
