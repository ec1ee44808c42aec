"""Changes that take each other back."""

from rashomon.claims.ledger import Entry
from rashomon.evidence.facts import Change


def surviving(entries: list[Entry[Change]]) -> list[Entry[Change]]:
    """`entries`, newest first, without the changes that undo each other."""
    undone: set[int] = set()
    waiting: dict[tuple[str, object], list[int]] = {}
    for at, entry in enumerate(entries):
        change, path = entry.fact, entry.fact.path
        if change.swap and (undos := waiting.get((path, change.swap[::-1]))):
            undone |= {at, undos.pop()}
            continue
        # A file that came and went, or one that was put back from a copy, takes every edit between with it.
        removals = waiting.get((path, "delete")) if change.kind in ("create", "write") else None
        for subject, ends in ((path, removals), (change.source, waiting.get((change.source, path)))):
            undone |= {each for each in range(ends[0], at + 1) if entries[each].fact.path == subject} if ends else set()
        waiting.setdefault((path, change.swap or change.source or change.kind), []).append(at)
    return [entry for at, entry in enumerate(entries) if at not in undone]
