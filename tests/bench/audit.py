"""`audit` on large sessions, and against a peer.

BENCH_PEER is the path of `proof-of-done`, which `make bench` installs. BENCH_SESSIONS is a folder of real sessions to
compare on. Without it they are generated, and say the same few things, which flatters any cache.
"""

import os
import statistics
import subprocess
import time
from pathlib import Path

from bench.harness import throwaway, timed, work, write_sessions
from support.machine import RASHOMON

SESSIONS, PEER = os.environ.get("BENCH_SESSIONS"), os.environ.get("BENCH_PEER")
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))


def audit(path):
    start = time.perf_counter()
    process = subprocess.Popen([RASHOMON, "audit", "--json", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds_of(command):
    """By the clock, and of CPU in it and its workers."""
    before = os.times()
    seconds = timed(command)[0]
    return seconds, sum(os.times()[2:4]) - sum(before[2:4])


def ratios(pairs):
    """The medians of our time over the peer's, by the clock and in CPU. The two take turns."""
    runs = [(seconds_of(ours), seconds_of(theirs)) for ours, theirs in pairs]
    return [statistics.median(ours[at] / theirs[at] for ours, theirs in runs) for at in (0, 1)]


def against_the_peer(machine):
    if SESSIONS:
        sort, files = "real", sorted(Path(SESSIONS).rglob("*.jsonl"))
    else:
        sort, files = "generated", [session.path for session in write_sessions(machine, 60, 330)]
    sizes = {file: file.stat().st_size / 1e6 for file in files}
    clock, cpu = ratios([([RASHOMON, "audit", "--json", *files], [PEER, "audit", *files])] * ROUNDS)
    yield f"audit of {len(files)} {sort} sessions, {sum(sizes.values()):.0f} MB / proof-of-done audit", clock, 1
    yield "the same in CPU time", cpu, None
    usual = sorted(files, key=lambda file: abs(sizes[file] - 1))[:15]
    clock, cpu = ratios(([RASHOMON, "audit", file], [PEER, "audit", file]) for file in usual)
    size = statistics.median(sizes[file] for file in usual)
    yield f"audit of one {sort} session of {size:.1f} MB, whole process / proof-of-done audit", clock, 1
    yield "the same in CPU time", cpu, None


def measure():
    with throwaway() as machine:
        if PEER:
            yield from against_the_peer(machine)
        (session,) = write_sessions(machine, 1, 0)
        runs = []
        for megabytes in (50, 500):
            while not session.path.exists() or session.path.stat().st_size < megabytes * 1e6:
                work(session, 100, noise=4000)
            runs.append(min(audit(session.path) for _ in range(2)))
        (small, _), (large, peak) = runs
        yield "audit of a 50 MB session (s)", small, None
        yield "audit of a 500 MB session / of a 50 MB one", large / small, 11
        yield "audit of a 500 MB session, peak memory (MB)", peak, 300
