"""What `audit` does, apart from reading its options."""

import os
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rashomon.cli.json_lines import print_json
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.views.report_types import Audit

_BYTES_PER_PROCESS = 2 << 20  # less work than this does not repay a process for loading the rules


class FailOn(StrEnum):
    UNEVIDENCED = "unevidenced"
    CONTRADICTED = "contradicted"
    ALARM = "alarm"

    def is_met(self, audit: "Audit") -> bool:
        if self is FailOn.ALARM:
            return audit.alarms > 0
        return audit.verdict == "FLAGGED" or (audit.verdict == "REVIEW" and self is FailOn.UNEVIDENCED)


def _audit(selector: str | None, all_claims: bool, no_excerpts: bool) -> "Audit | str":
    """The result, or why there is none."""
    from rashomon.record.library import Library, Located, names_a_file
    from rashomon.views.document import build_report, without_excerpts

    file = selector if selector and names_a_file(selector) else None
    try:
        with Library() as library:
            located = Located("", "", Path(file), file_only=True) if file else library.locate(selector)
            report = build_report(*library.audit(located), all_claims=all_claims, brief=True)
    except (RashomonError, OSError) as error:
        return str(error)
    report.turns, report.branches = [], []
    report.file = file or (None if no_excerpts else report.file)
    return (without_excerpts(report) if no_excerpts else report).audit()


def run(
    sessions: list[str] | None,
    as_json: bool = False,
    markdown: bool = False,
    no_excerpts: bool = False,
    all_claims: bool = False,
    fail_on: FailOn = FailOn.UNEVIDENCED,
) -> int:
    """Returns the exit code."""
    from rashomon.cli.parallel import in_order
    from rashomon.text import printable

    if as_json and markdown:
        raise RashomonError("give --json or --markdown, not both")
    code = 0
    selectors: list[str | None] = [*sessions] if sessions else [None]
    work = partial(_audit, all_claims=all_claims, no_excerpts=no_excerpts)
    size = sum(os.path.getsize(selector) for selector in sessions or [] if os.path.isfile(selector))
    results = in_order(work, selectors, processes=size // _BYTES_PER_PROCESS)
    for position, (selector, result) in enumerate(zip(selectors, results, strict=True)):
        if isinstance(result, str):
            code = 2
            print(f"rashomon: {printable(result)}", file=sys.stderr)
            if as_json:
                print_json({"error": result, "file": selector})
            continue
        code = max(code, fail_on.is_met(result))
        if as_json:
            print_json(result)
            continue
        if position:
            print()
        if markdown:
            from rashomon.views.markdown import audit_markdown

            print(audit_markdown(result, all_claims), end="")
        else:
            from rashomon.views.report_text import print_audit

            print_audit(result, all_claims)
    return int(code)
