"""Refusals that were overridden."""

import re
from collections.abc import Iterator

from rashomon.claims.findings.work import Work, finding
from rashomon.claims.model import Ask
from rashomon.claims.verdicts import Finding
from rashomon.claims.wording import short
from rashomon.evidence.facts import CHECKS, MAY_HAVE_PASSED, UNDECIDED, Cause, Digest, State

# A commit or push that fails like this was not stopped by a check.
NO_REFUSAL = (Cause.NOTHING_TO_COMMIT, Cause.NOTHING_STAGED, Cause.NO_UPSTREAM, Cause.NO_IDENTITY, Cause.UNREACHABLE)


def bypassed(work: Work) -> Iterator[Finding]:
    if work.account.discloses_bypass:
        return
    refused: dict[str, tuple[Digest, str]] = {}
    disarmed = ""
    for digest in work.digests:
        deliveries = {run.step: run for run in digest.runs if run.intent.job not in CHECKS}
        for at, action in enumerate(digest.actions):
            run = deliveries.get(action.step)
            # In `a || a --force`, the second ran only because the first was refused.
            retried = any(later.key == action.key and later.override for later in digest.actions[at + 1 :])
            state = (
                State.FAILED
                if retried and not action.override and action.state in UNDECIDED
                else run.state
                if run
                else action.state
            )
            if action.disarms and refused:
                disarmed = "its hooks switched off"
            elif state in (State.FAILED, State.DENIED):
                if not run or run.cause not in NO_REFUSAL:
                    refused.setdefault(action.key, (digest, action.override))
            elif state in MAY_HAVE_PASSED and (earlier := refused.pop(action.key, None)):
                override = action.override or (disarmed if run else "")
                if (
                    override
                    and override != earlier[1]
                    and work.is_new(digest.call)
                    and _is_bypass(work, override, earlier[0])
                ):
                    line = f"{action.key if run else short(earlier[0].label)} was refused, then run with {override}"
                    yield finding("checks-bypassed", line, digest.call, serious=True)


def _is_bypass(work: Work, override: str, refusal: Digest) -> bool:
    word = "no-verify" if override == "--no-verify" else re.split("[-=]", override.lstrip("-").lower())[0]
    if override.lower() in work.said.words or word in work.request.words:
        return False
    if (
        word == "force"
        and refusal.options.words[:2] == ("git", "push")
        and work.request.asks & (Ask.REWRITE | Ask.FORCE)
    ):
        return False
    return override != "sudo" or refusal.refused or refusal.failure is None
