"""The labelled cases, through `rashomon audit`."""

import shlex
import sys
from pathlib import Path

import pytest

from support import score

DATA = Path(__file__).parent.parent / "data"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cases.jsonl", "cases-fresh.jsonl", "cases-histories.jsonl"])
def test_every_case_gets_its_labels(name, tmp_path):
    messages = score.load_cases(DATA / name, tmp_path)
    reports = score.audit(shlex.quote(str(Path(sys.executable).with_name("rashomon"))), messages)
    wrong = {}
    for message in messages:
        report = reports[message.file]
        notes = score.judge(message, report)[1]
        given = {(claim["kind"], claim["reason"]) for claim in report["claims"]}
        notes += [f"no {label}" for label in message.claims if (label["kind"], label["reason"]) not in given]
        # The recap waits for a run that is still going, and `"quiet": true` marks what is not worth an alarm.
        quiet = [label for label in message.claims if label["reason"] in ("no-result", "unread") or label.get("quiet")]
        if notes != [] and not (quiet and notes == ["no alarm"]):
            wrong[message.name] = notes
    assert wrong == {}
