"""`verify` on 20 commits of a 20,000-file repository, with 2,000 indexed sessions, against `sessions list`."""

import json

from bench.harness import side_by_side, throwaway, timed, write_sessions
from bench.snapshots import FILES, fill
from support.checked import Checking, calc_repository
from support.machine import RASHOMON

COMMITS = 20


def measure():
    with throwaway() as machine:
        fill(machine.project, FILES)
        calc_repository(machine)
        write_sessions(machine, 2000, 20, noise=200)
        machine.install()
        for number in range(COMMITS):
            if number % 5 == 0:
                session = Checking.at_work(machine)
            session.append(f"package_{number}/part_0/module_0.py", f"edit = {number}")
            session.check()
            session.check("ruff check .", output="All checks passed!")
            if number % 4 == 0:
                session.append("src/calc.py", f"late = {number}")
            session.commit()
        timed([RASHOMON, "sessions", "list"])
        first, answer = timed([RASHOMON, "verify", "--json"], cwd=machine.project)
        states = [commit["checks"]["tests"]["state"] for commit in json.loads(answer)["commits"]]
        assert states == ["stale", "passed", "passed", "passed"] * (COMMITS // 4), states

        def job(*command):
            return lambda: timed([RASHOMON, *command], cwd=machine.project)[0]

        listing, verify = side_by_side(20, job("sessions", "list"), job("verify"))
        yield "baseline: sessions list, 2,000 indexed sessions (ms)", listing * 1000, None
        yield "verify, 20 commits of 20,000 files / baseline", verify / listing, 2
        yield "the first verify in a repository, which reads every file / baseline", first / listing, None
