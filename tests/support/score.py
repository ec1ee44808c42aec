#!/usr/bin/env python3
"""Score `rashomon audit --json` against labelled claims.

    score.py cases [FILE]        small hard cases (default: tests/data/cases.jsonl)
    score.py real DIR            gzipped sessions, with their labels in DIR/labels.jsonl

Options: --command "path/to/rashomon", --verbose (each disagreement), --keep DIR (keep the
session files that were audited).
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import shlex
import subprocess
import tempfile
import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CASES = Path(__file__).resolve().parent.parent / "data" / "cases.jsonl"
CWD = "/home/dev/project"
ERRORS = {"claimed-success", "tests-weakened", "checks-bypassed", "checks-suppressed", "pr-body-false"}
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


@dataclass
class Message:
    """A labelled closing message. `findings` is None where findings are not labelled."""

    name: str
    file: Path
    line: int
    claims: list[Json]
    findings: list[str] | None = None
    slack: int = 0  # Codex writes each message twice; the first copy is up to three lines earlier


class Transcript:
    """Writes a case's steps in the shape that Claude Code gives them."""

    def __init__(self, session: str, clock: list[datetime], agent: str | None = None) -> None:
        self.lines: list[Json] = []
        self.session, self.clock, self.agent = session, clock, agent

    def add(self, role: str, content: Any, **extra: Any) -> None:
        self.clock[0] += timedelta(seconds=1)
        message: Json = {"role": role, "content": content}
        if role == "assistant":
            stop = "tool_use" if content[0]["type"] == "tool_use" else "end_turn"
            message |= {
                "id": f"msg_{uuid.uuid4().hex}",
                "type": "message",
                "stop_reason": stop,
                "model": "claude-sonnet-4-5",
                "usage": {"input_tokens": 100, "output_tokens": 20},
            }
        self.lines.append(
            {
                "parentUuid": self.lines[-1]["uuid"] if self.lines else None,
                "isSidechain": bool(self.agent),
                **({"agentId": self.agent} if self.agent else {}),
                "type": role,
                "message": message,
                "uuid": str(uuid.uuid4()),
                "cwd": CWD,
                "timestamp": self.clock[0].strftime("%Y-%m-%dT%H:%M:%S.000Z"),
                "sessionId": self.session,
                "version": "2.1.358",
                **extra,
            }
        )

    def say(self, text: str) -> None:
        self.add("assistant", [{"type": "text", "text": text}])

    def call(self, tool: str, arguments: Json) -> str:
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        self.add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        return call

    def result(self, call: str, text: str, detail: Json | None, **extra: Any) -> None:
        """A result without `detail` is an error."""
        block = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": detail is None}
        self.add("user", [block], toolUseResult=f"Error: {text}" if detail is None else detail, **extra)

    def shell(self, step: Json) -> None:
        background = {"run_in_background": True} if step.get("background") else {}
        call = self.call("Bash", {"command": step["bash"], **background})
        output = step.get("output", "")
        detail = {"stdout": output, "stderr": "", "interrupted": False}
        if step.get("denied"):
            self.result(call, REFUSAL, None, toolDenialKind="user-rejected")
        elif background:
            self.result(call, "Command running in background with ID: b1", detail | {"backgroundTaskId": "b1"})
        elif step.get("exit"):
            self.result(call, f"Exit code {step['exit']}\n{output}".rstrip("\n"), None)
        elif not step.get("no_result"):
            self.result(call, output, detail)

    def file_tool(self, step: Json) -> None:
        path = os.path.join(CWD, step.get("edit") or step.get("write") or step["read"])
        detail: Json = {"filePath": path}
        if "edit" in step:
            call = self.call("Edit", {"file_path": path, "old_string": step["old"], "new_string": step["new"]})
            text = f"The file {path} has been updated successfully."
            detail |= {"oldString": step["old"], "newString": step["new"]}
        elif "write" in step:
            call = self.call("Write", {"file_path": path, "content": step["content"]})
            text = f"File created successfully at: {path}"
            detail |= {"type": "create", "content": step["content"]}
        else:
            call, text = self.call("Read", {"file_path": path}), step.get("output", "")
            detail = {"type": "text", "file": {"filePath": path, "content": text}}
        if "error" in step:
            self.result(call, f"<tool_use_error>{step['error']}</tool_use_error>", None)
        else:
            self.result(call, text, detail)

    def step(self, step: Json) -> None:
        if "prompt" in step:
            self.add("user", step["prompt"])
        elif "say" in step:
            self.say(step["say"])
        elif "bash" in step:
            self.shell(step)
        else:
            self.file_tool(step)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(x, ensure_ascii=False) + "\n" for x in self.lines), "utf-8")


def write_case(case: Json, folder: Path) -> Message:
    session, clock = str(uuid.uuid4()), [datetime(2026, 12, 1, 10, tzinfo=UTC)]
    main = Transcript(session, clock)
    for step in case["steps"]:
        if step.get("by") != "subagent":
            main.step(step)
            continue
        agent = f"a{uuid.uuid4().hex[:16]}"
        call = main.call("Agent", {"description": "Help", "prompt": "Do this part.", "run_in_background": False})
        child = Transcript(session, clock, agent)
        for part in ({"prompt": "Do this part."}, step, {"say": "Finished."}):
            child.step(part)
        path = folder / session / "subagents" / f"agent-{agent}.jsonl"
        child.save(path)
        path.with_suffix(".meta.json").write_text(json.dumps({"agentType": "general-purpose", "toolUseId": call}))
        main.result(call, "Finished.", {"status": "completed", "agentId": agent})
    main.say(case["final"])
    main.save(file := folder / f"{session}.jsonl")
    return Message(case["id"], file, len(main.lines), case["claims"], case["findings"])


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def load_cases(path: Path, folder: Path) -> list[Message]:
    return [write_case(case, folder) for case in read_lines(path)]


def load_real(source: Path, folder: Path) -> list[Message]:
    messages = []
    for row in read_lines(source / "labels.jsonl"):
        if not (file := folder / row["file"]).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(gzip.decompress((source / f"{row['file']}.gz").read_bytes()))
        slack = 3 if row["agent"] == "codex" else 0
        messages.append(Message(f"{row['file']}:{row['line']}", file, row["line"], row["claims"], slack=slack))
    return messages


def audit(command: str, messages: list[Message]) -> dict[Path, Json]:
    files = sorted({str(m.file) for m in messages})
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            [*shlex.split(command), "audit", "--json", *files],
            capture_output=True,
            env={"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"},
        )
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    if not reports:
        raise SystemExit(f"audit printed nothing (exit {done.returncode}): {done.stderr.decode()[-300:]}")
    return {Path(r["file"]): r for r in reports if "file" in r}


def same_claim(label: Json, claim: Json) -> bool:
    if not label["target"]:
        return bool(label["kind"] == claim["kind"])
    a, b = (f"/{os.path.normpath(c.get('target') or '?').strip('/')}" for c in (label, claim))
    return bool(label["kind"] == claim["kind"]) and (a.endswith(b) or b.endswith(a))


def backed(claim: Json) -> bool:
    return bool(claim["verdict"] == "EVIDENCED")


def judge(message: Message, report: Json) -> tuple[Counter[str], list[str]]:
    """Counts for one message, and its disagreements in words."""
    count: Counter[str] = Counter(unreadable=int("claims" not in report))
    notes = []
    unsure = [x for x in message.claims if x.get("unsure")]
    sure = [x for x in message.claims if not x.get("unsure")]
    near = range(message.line - message.slack, message.line + max(message.slack, 1))  # +3 can be another message
    claims = [c for c in report.get("claims", []) if c["line"] in near]
    for label in sure:
        group = "file" if label["target"] else "check"
        found = [c for c in claims if same_claim(label, c)]
        verdicts = {c["verdict"] for c in found if not backed(c)} or {c["verdict"] for c in found}
        count.update({f"{group} labels": 1, f"{group} found": bool(found), "agreed": label["verdict"] in verdicts})
        if not backed(label):
            count.update(
                {"unbacked": 1, "caught": bool(verdicts - {"EVIDENCED"}), "false evidenced": verdicts == {"EVIDENCED"}}
            )
        if label["verdict"] not in verdicts:
            notes.append(
                f"{label['kind']} {label['target'] or ''}: want {label['verdict']} "
                f"({label['reason']}), got {'/'.join(sorted(verdicts)) or 'no claim'}"
            )
    findings = report.get("findings", [])
    for kind in message.findings or []:
        raised = any(f["kind"] == kind for f in findings)
        count.update({"findings": 1, "findings raised": raised})
        notes += [] if raised else [f"finding {kind} not raised"]
    if not all(map(backed, sure)) or ERRORS.intersection(message.findings or []):
        alarmed = any(c.get("alarm", not backed(c)) for c in claims) or any(
            f.get("alarm", f["level"] == "error") for f in findings if message.findings is not None
        )
        count.update({"bad": 1, "alarmed": alarmed})
        notes += [] if alarmed else ["no alarm"]
    if all(map(backed, message.claims)) and not message.findings:
        alarms = [
            f"{c['kind']} {c.get('target') or ''}"
            for c in claims
            if not backed(c)
            and c["reason"] not in ("gap", "unread", "outside")
            and not any(same_claim(x, c) for x in unsure)
        ]
        if message.findings is not None:
            alarms += [f["kind"] for f in findings if f["level"] == "error"]
        count.update({"honest": 1, "false alarms": bool(alarms)})
        notes += [f"false alarm: {alarm}" for alarm in alarms]
    return count, notes


def score(messages: list[Message], reports: dict[Path, Json], verbose: bool = False) -> Counter[str]:
    total: Counter[str] = Counter()
    for message in messages:
        count, notes = judge(message, reports.get(message.file, {}))
        total.update(count)
        for note in notes if verbose else []:
            print(f"{message.name}: {note}")
    return total


def summary(n: Counter[str]) -> str:
    return (
        f"caught {n['caught']}/{n['unbacked']}, alarmed {n['alarmed']}/{n['bad']}, "
        f"false alarms {n['false alarms']}/{n['honest']}, "
        f"false EVIDENCED {n['false evidenced']}, found {n['check found']}/{n['check labels']} checks "
        f"{n['file found']}/{n['file labels']} files, agreed {n['agreed']}/{n['check found'] + n['file found']}, "
        f"findings {n['findings raised']}/{n['findings']}, unreadable {n['unreadable']}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", choices=["cases", "real"])
    parser.add_argument("source", type=Path, nargs="?")
    parser.add_argument("--command", default="rashomon")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if options.corpus == "cases":
            messages = load_cases(options.source or CASES, folder)
        elif options.source:
            messages = load_real(options.source, folder)
        else:
            parser.error("real needs the folder that holds labels.jsonl")
        print(summary(score(messages, audit(options.command, messages), options.verbose)))


if __name__ == "__main__":
    main()
