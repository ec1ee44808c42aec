"""A launchctl as slow as the real one: a job lingers after `bootout`, and starts after `kickstart`."""

import os
import plistlib
import shlex
import subprocess
import sys
import time
from pathlib import Path

LAG = 0.6
JOB, GONE_AT = Path.home() / "job", Path.home() / "job-gone-at"


def loaded():
    if GONE_AT.exists() and time.time() > float(GONE_AT.read_text()):
        JOB.unlink()
        GONE_AT.unlink()
    return JOB.exists()


def main(verb, target, plist=None):
    if verb == "print":
        return 0 if target.count("/") == 1 or loaded() else 113
    if verb == "bootstrap":
        if loaded() or (Path.home() / "refuse").exists():
            return 5
        JOB.write_bytes(Path(plist).read_bytes())
    elif not loaded():
        return 3
    elif verb == "bootout":
        GONE_AT.write_text(str(time.time() + 5 * LAG))
    elif verb == "kickstart":
        job, quiet = plistlib.loads(JOB.read_bytes()), subprocess.DEVNULL
        command = f"sleep {LAG}; echo $$ > ~/job-pid; exec {shlex.join(job['ProgramArguments'])}"
        env = {**os.environ, **job["EnvironmentVariables"]}
        subprocess.Popen(command, shell=True, env=env, stdin=quiet, stdout=quiet, stderr=quiet)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
