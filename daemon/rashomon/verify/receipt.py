"""Receipts: what `verify` found, bound to git trees, for a machine that has no record.

A receipt guards against mistakes, not against a forger: anyone can write one, checksum and all.
"""

import hashlib
import re
import time
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from rashomon.config import decode_text
from rashomon.text import excerpt, printable
from rashomon.verify.document import ON_THIS_TREE, Result, State, Verification, Verified, differing
from rashomon.verify.git import NOTES, Commit, Git
from rashomon.verify.relevance import Relevance, reads_prose
from rashomon.verify.work import KINDS, Kind
from rashomon_protocol.errors import RashomonError

FORMAT = 1
MAX_BYTES = 16 << 20
MAX_PATHS = 100  # named for one check
_STATEMENT = "https://in-toto.io/Statement/v1"
_TEST_RESULT = "https://in-toto.io/attestation/test-result/v0.1"
_Outcome = Literal["PASSED", "WARNED", "FAILED"]
_OUTCOMES: dict[State, _Outcome] = {"passed": "PASSED", "partial": "WARNED", "failed": "FAILED"}
_STATES = {outcome: state for state, outcome in _OUTCOMES.items()}
_COUNTS = re.compile(r"\d+ (?:failed|passed|skipped)(?:, \d+ (?:passed|skipped))*")
_TreeId = Annotated[str, msgspec.Meta(pattern=r"\A(?:[0-9a-f]{40}|[0-9a-f]{64})\Z")]


class _Digest(msgspec.Struct, rename="camel"):
    git_tree: _TreeId


class _Subject(msgspec.Struct):
    digest: _Digest


class _Configuration(msgspec.Struct):
    name: Kind
    digest: _Digest
    annotations: Result


class _Predicate(msgspec.Struct):
    result: _Outcome
    configuration: tuple[_Configuration]


class _Statement(msgspec.Struct, rename={"type": "_type", "predicate_type": "predicateType"}):
    type: str
    subject: tuple[_Subject]
    predicate_type: str
    predicate: _Predicate


class _Tree(msgspec.Struct):
    """What in-toto has no statement for."""

    sessions: list[str]
    unproven: dict[Kind, Result]


class Receipt(msgspec.Struct):
    rashomon_receipt: int
    created: int  # in milliseconds; tools that read JSON numbers as floats would round a finer time
    statements: list[_Statement]
    trees: dict[_TreeId, _Tree]
    alarms: dict[str, dict[str, int]]

    def results(self, tree: str) -> dict[Kind, Result]:
        """Only a statement about this very tree proves anything."""
        found = {kind: each for kind, each in self.trees[tree].unproven.items() if each.state not in ON_THIS_TREE}
        for statement in self.statements:
            if statement.subject[0].digest.git_tree == tree and statement.predicate_type == _TEST_RESULT:
                (about,) = statement.predicate.configuration
                found[about.name] = replace(about.annotations, state=_STATES[statement.predicate.result])
        return {kind: _safe_to_show(found.get(kind, Result())) for kind in KINDS}


def _safe_to_show(result: Result) -> Result:
    command, summary, why = (text and excerpt(text, 300) for text in (result.command, result.summary, result.why))
    material = {*result.differs} - {*result.harmless}
    return differing(Result(result.state, command, summary, why=why), material, result.harmless)


def _for_others(result: Result) -> Result:
    """Of a run's output, only counts leave the machine."""
    counts = result.summary if _COUNTS.fullmatch(result.summary or "") else None
    differs = result.differs[:MAX_PATHS]
    return replace(result, summary=counts, differs=differs, harmless=[p for p in differs if p in result.harmless])


def _checksum(document: dict[str, Any]) -> str:
    """Of the values, so that a receipt survives being indented or given other line endings."""
    return hashlib.sha256(msgspec.json.encode(document, order="sorted")).hexdigest()


def write(commits: Iterable[Verified], alarms: dict[str, dict[str, int]]) -> bytes:
    receipt = Receipt(FORMAT, time.time_ns() // 10**6, [], {}, {})
    for commit in commits:
        known, digest = commit.tree in receipt.trees, _Digest(commit.tree)
        tree = receipt.trees.setdefault(commit.tree, _Tree([], {}))
        tree.sessions = list(dict.fromkeys(tree.sessions + commit.sessions))
        receipt.alarms |= {session: alarms[session] for session in commit.sessions if session in alarms}
        for kind, result in () if known else commit.checks.items():
            if result.state in _OUTCOMES:
                predicate = _Predicate(_OUTCOMES[result.state], (_Configuration(kind, digest, _for_others(result)),))
                receipt.statements.append(_Statement(_STATEMENT, (_Subject(digest),), _TEST_RESULT, predicate))
            elif result.command:
                tree.unproven[kind] = _for_others(result)
    document = msgspec.to_builtins(receipt)
    return msgspec.json.encode(document | {"sha256": _checksum(document)}) + b"\n"


def read(content: bytes, name: str) -> Receipt:
    if len(content) > MAX_BYTES:
        raise RashomonError(f"{name} is over {MAX_BYTES >> 20} MB, which is too large for a receipt")
    try:
        document = msgspec.json.decode(decode_text(content), type=dict[str, Any])
        if "rashomon_receipt" not in document:
            raise ValueError("it does not say that it is one")
        if isinstance(number := document["rashomon_receipt"], int) and number > FORMAT:
            raise RashomonError(f"{name} has format {number}, from a newer rashomon. Upgrade rashomon.")
        if document.pop("sha256", None) != _checksum(document):
            raise ValueError("it does not match its checksum")
        return msgspec.convert(document, Receipt)
    except (ValueError, RecursionError) as error:
        problem = excerpt(str(error), 200)
        raise RashomonError(
            f"{name} is damaged, or is no receipt: {problem}. Make it again with `rashomon receipt`."
        ) from error


def write_notes(git: Git, verification: Verification) -> int:
    """Returns how many. A note that someone else made stays, unless there is a run here to put in its place."""
    noted = git.notes()
    proven = {each.commit for each in verification.commits if {r.state for r in each.checks.values()} & {*ON_THIS_TREE}}
    commits = [each for each in verification.commits if each.commit in proven or each.commit not in noted]
    for commit in commits:
        git.add_note(commit.commit, write([commit], verification.alarms))
    return len(commits)


def read_notes(git: Git, commits: list[Commit]) -> list[Receipt]:
    """Those of these commits, and those that speak of their trees from before a rebase or a squash."""
    own, trees = {commit.id for commit in commits}, {commit.tree.encode() for commit in commits}
    return [
        read(note, f"the note on {commit[:7]} in {NOTES}")
        for commit, note in git.notes().items()
        if commit in own or not trees.isdisjoint(re.findall(rb"[0-9a-f]{40,64}", note))
    ]


def verify(git: Git, commits: list[Commit], receipts: list[Receipt], never_stale: tuple[str, ...] = ()) -> Verification:
    """A commit that no receipt speaks of is compared with the nearest that one does."""
    receipts = sorted(receipts, key=lambda receipt: receipt.created)
    of_tree = {tree: receipt for receipt in receipts for tree in receipt.trees}
    present = list(git.objects(of_tree, content=False))
    nearest, pairs = next(reversed(present), None), {}
    for commit in commits:
        if commit.tree in of_tree:
            nearest = commit.tree
        elif nearest:
            pairs[commit] = nearest, commit.tree
    changes, relevance, verified = git.changes(pairs.values()), Relevance(never_stale), []
    for commit in commits:
        sessions, checks = [], dict.fromkeys(KINDS, Result())
        if receipt := of_tree.get(commit.tree):
            sessions, checks = receipt.trees[commit.tree].sessions, receipt.results(commit.tree)
        elif pair := pairs.get(commit):
            earlier = of_tree[pair[0]].results(pair[0])
            checks = {kind: _carried(result, list(changes[pair]), relevance) for kind, result in earlier.items()}
        verified.append(Verified(commit.id, commit.tree, excerpt(commit.subject), [*map(excerpt, sessions)], checks))
    alarms = {
        excerpt(session): {printable(kind): count for kind, count in kinds.items()}
        for receipt in receipts
        for session in {session for tree in receipt.trees.values() for session in tree.sessions}
        for kinds in [receipt.alarms.get(session, {})]
    }
    return Verification(verified, {name: alarms[name] for each in verified for name in each.sessions if alarms[name]})


def _carried(result: Result, changed: list[str], relevance: Relevance) -> Result:
    """What a result on one tree comes to on another."""
    if result.state == "none":
        return Result()
    material = {path for path in changed if relevance.affects(path, True) or reads_prose(result.command or "")}
    material |= {*result.differs} - {*result.harmless}
    carried = replace(result, state="stale", why=None) if material else result
    return differing(carried, material, {*changed, *result.harmless} - material)
