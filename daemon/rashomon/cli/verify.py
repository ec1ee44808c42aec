"""`verify` and `receipt`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rashomon.cli.common import JsonOption, print_json
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    from rashomon.verify.document import Verification
    from rashomon.verify.git import Commit, Git
    from rashomon.verify.work import Kind

RangeArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[RANGE]",
        help="A commit, or a range such as main..HEAD. Default: the commits since the branch left the trunk.",
        show_default=False,
    ),
]
_RUN_AGAIN = "Next: rashomon run -- COMMAND records a check of what is checked out."
_SEND_AGAIN = "Next: where the checks ran, make the receipt again with rashomon receipt."


def verify(
    revisions: RangeArgument = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECKS", help="What must have passed, of tests,lint,types,build. Default: tests."),
    ] = None,
    receipt: Annotated[Path | None, typer.Option(metavar="FILE", help="Go by this receipt, not by the record.")] = None,
    git_note: Annotated[bool, typer.Option("--git-note", help="Go by the receipts in refs/notes/rashomon.")] = False,
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a table for a pull request.")] = False,
) -> None:
    """Show which checks ran on each commit's exact code. Exits 1 unless the last commit passed all that is required.

    Examples: `rashomon verify`, `rashomon verify main..HEAD --require tests,lint --markdown`
    """
    from rashomon.verify.git import Git
    from rashomon.views import verify as view

    if receipt and git_note:
        raise RashomonError("give either --receipt or --git-note")
    if as_json and markdown:
        raise RashomonError("give either --json or --markdown")
    required = _kinds(require or ["tests"])
    git = Git(os.getcwd())
    commits = git.commits(revisions)
    found = _from_receipts(git, commits, receipt) if receipt or git_note else from_record(git, commits)
    if as_json:
        print_json(found)
    elif markdown:
        print(view.verification_markdown(found, required), end="")
    else:
        view.print_verification(found, required, _SEND_AGAIN if receipt or git_note else _RUN_AGAIN)
    raise typer.Exit(1 if found.unmet(required) else 0)


def receipt(
    revisions: RangeArgument = None,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="A file; - is stdout.")] = None,
    git_note: Annotated[bool, typer.Option("--git-note", help="Attach it to the commits as git notes.")] = False,
) -> None:
    """Write what `verify` needs on another machine. It holds no prompt, message or output.

    A receipt guards against mistakes, not against a forger.

    Example: `rashomon receipt --git-note && git push origin refs/notes/rashomon`
    """
    from rashomon.cli.output import write_output
    from rashomon.text import plural
    from rashomon.verify import receipt as receipts
    from rashomon.verify.git import NOTES, Git

    if bool(output) == git_note:
        raise RashomonError("say where the receipt goes: either -o FILE or --git-note")
    git = Git(os.getcwd())
    found = from_record(git, git.commits(revisions))
    if output == "-":
        sys.stdout.buffer.write(receipts.write(found.commits, found.alarms))
        return
    if output:
        write_output(Path(output), receipts.write(found.commits, found.alarms))
        print(f"Wrote a receipt for {plural(len(found.commits), 'commit')} to {output}.", file=sys.stderr)
    else:
        noted = plural(receipts.write_notes(git, found), "commit")
        print(f"Noted {noted}. Share the notes with: git push origin {NOTES}", file=sys.stderr)
    if found.unmet(["tests"]):
        print("It does not show that the last commit's tests passed: see `rashomon verify`.", file=sys.stderr)


def _kinds(lists: list[str]) -> "list[Kind]":
    from rashomon.verify.work import KINDS

    names = {name for each in lists for name in each.lower().replace(",", " ").split()} or {""}
    if unknown := sorted(names.difference(KINDS)):
        raise RashomonError(f"--require takes {', '.join(KINDS)}; {unknown[0]!r} is none of them")
    return [kind for kind in KINDS if kind in names]


def from_record(git: "Git", commits: "list[Commit]") -> "Verification":
    from rashomon.catalog.queries import every_work
    from rashomon.cli.listing import Progress
    from rashomon.record.library import Library
    from rashomon.server.client import sync
    from rashomon.verify import judge

    with Library() as library, Progress() as progress:
        sync(library.data)
        never_stale = library.config(git.root).claims.never_stale
        works = every_work(library, progress)
    return judge.verify(git, commits, works, library.data.blobs, never_stale)


def _from_receipts(git: "Git", commits: "list[Commit]", file: Path | None) -> "Verification":
    from rashomon import config
    from rashomon.verify import receipt as receipts
    from rashomon.verify.git import NOTES

    if file:
        with file.open("rb") as stream:
            found = [receipts.read(stream.read(receipts.MAX_BYTES + 1), str(file))]
    elif not (found := receipts.read_notes(git, commits)):
        print(
            f"rashomon: no note speaks of these commits. Fetch them: git fetch origin {NOTES}:{NOTES}", file=sys.stderr
        )
    return receipts.verify(git, commits, found, config.load(git.root).config.claims.never_stale)
