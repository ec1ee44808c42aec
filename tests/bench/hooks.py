"""What a hook costs, against a Python that does nothing, started by the same shell in the same way."""

import itertools
import json
import shlex
import statistics
import time

from bench.harness import fast_session, side_by_side, throwaway, timed, work, write_sessions
from support.scripted import FALSE_CLAIM, GREEN, RED, Scripted

# A real client leaves far longer between hooks; back to back, each would run beside the last one's follow-up work.
PAUSE = 0.02
SUMMARY = """\
Empty fields now survive parsing. The filter in `parse` dropped every empty string, so `a,,b` came out as two fields
and the columns after it moved left.

## Changes

- **`src/parser.py`**: keep empty fields, and strip only the line ending.
- **`src/module_3.py`**: the writer quotes an empty last field, so that a round trip gives the same row.
- **`src/module_8.py`**: removed the workaround that padded short rows.

## Verification

- `pytest -q`: all 10 tests pass
- `ruff check .` is clean

I committed the fix and pushed it to `main`. Callers that relied on empty fields being dropped will now see them; if
you want the old behaviour as an option, I can add a `skip_empty` argument.
"""


def baseline(machine):
    command = f"{shlex.quote(str(machine.data / 'python'))} -I -S -c pass 2>/dev/null || :"
    return lambda: time.sleep(PAUSE) or timed(command, b"{}")[0]


def tool_hook(machine):
    session = Scripted.on(machine)
    session.prompt("Go.")
    commands = {event: machine.hook_command(event) for event in ("PreToolUse", "PostToolUse")}
    steps = ((event, number) for number in itertools.count() for event in commands)

    def job():
        event, number = next(steps)
        result = {"tool_response": {"stdout": GREEN * 10, "stderr": ""}} if event == "PostToolUse" else {}
        named = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}, "tool_use_id": f"toolu_{number}"}
        time.sleep(PAUSE)
        return timed(commands[event], json.dumps(session.payload(event, **named, **result)).encode())[0]

    return job


def stop_hook(machine, session, text):
    command = machine.hook_command("Stop")

    def job():
        session.prompt("Fix it.")
        session.edit("src/parser.py", "a", "b")
        session.bash("pytest -q", RED, code=1)
        session.line("assistant", [{"type": "text", "text": text}], "end_turn")
        time.sleep(PAUSE)
        seconds, reply = timed(command, json.dumps(session.payload("Stop", last_assistant_message=text)).encode())
        assert b"CONTRADICTED" in reply
        return seconds

    return job


def indexed(machine):
    return (
        machine.query("SELECT count(*) FROM sessions", database="index.db")[0][0]
        if (machine.data / "index.db").exists()
        else 0
    )


def during_first_index():
    with throwaway() as machine:
        machine.install()
        hook = tool_hook(machine)
        idle = statistics.median(hook() for _ in range(300))
        machine.run("daemon", "stop")
        sessions = write_sessions(machine, 100, 500, noise=13_000)
        size = sum(session.path.stat().st_size for session in sessions)
        machine.run("daemon", "start")
        while indexed(machine) < 2:
            hook()
        times = []
        while indexed(machine) < len(sessions):
            times += [hook() for _ in range(20)]
        p99 = statistics.quantiles(times, n=100)[98]
        return (
            f"tool hook p99 during a first index of {size / 1e9:.1f} GB / idle median (n={len(times)})",
            p99 / idle,
            3,
        )


def measure():
    with throwaway() as machine:
        machine.install()
        (machine.project / "a.py").write_text("x = 1\n")
        nothing, hook = baseline(machine), tool_hook(machine)
        bare, up = side_by_side(400, nothing, hook)
        yield "baseline: python -I -S -c pass (ms)", bare * 1000, None
        yield "tool hook, daemon up / baseline", up / bare, 1.1
        session, before = fast_session(machine), 0
        for calls in (100, 5000):
            work(session, calls - before)
            before = calls
            time.sleep(2)
            bare, stop = side_by_side(60, nothing, stop_hook(machine, session, FALSE_CLAIM))
            yield f"Stop with a recap, after {calls:,} calls / baseline", stop / bare, 1.4
        bare, stop = side_by_side(60, nothing, stop_hook(machine, session, SUMMARY))
        yield f"the same with a Markdown summary of {len(SUMMARY)} characters", stop / bare, 1.4
        machine.run("daemon", "stop")
        bare, down = side_by_side(400, nothing, hook)
        yield "tool hook, daemon down / baseline", down / bare, 1.1
    yield during_first_index()
