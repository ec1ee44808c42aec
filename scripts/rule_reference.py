"""Prints docs/rules.md from the rules' own ids and reasons."""

from rashomon.claims import alarms, findings
from rashomon.claims.freshness.exemptions import EXEMPTIONS
from rashomon.claims.kinds import KINDS
from rashomon.claims.rules import REASONS

OPENING = """# Rules

<!-- Written by `make docs`. To change a line, change its rule's docstring. -->

`rashomon explain` and the JSON's `rule` and `quiet` name these. Within a kind they are tried in order, and the first
answer wins. A rule that several kinds share stands under the first."""


def reference() -> str:
    sections = {
        "Not checked": alarms.LIMITS,
        "No alarm": alarms.IMMATERIAL,
        "Not stale": EXEMPTIONS,
        **{f"`{kind.value}`": each.rules for kind, each in KINDS.items()},
        "Findings": findings.RULES,
    }
    left, parts = dict(REASONS), [OPENING]
    for title, rules in sections.items():
        if rows := [f"- `{rule.id}`: {left.pop(rule.id)}" for rule in rules if rule.id in left]:
            parts += [f"## {title}", "\n".join(rows)]
    if left:
        raise SystemExit(f"in no section: {', '.join(left)}")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
