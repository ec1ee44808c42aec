"""A program that was written against a release keeps working."""

import json
from functools import reduce
from importlib import import_module

from support import surface
from support.machine import REPOSITORY

RELEASED = [
    json.loads(line)
    for file in sorted((REPOSITORY / "tests/data").glob("released-*.jsonl"))
    for line in file.read_text().splitlines()
]


def accepts(new, old):
    """Whether every call that fitted the old parameters fits the new ones."""
    positional = [each.rstrip("=") for each in old if each[0] != "*"]
    kept = [each.rstrip("=") for each in new if each[0] != "*"][: len(positional)] == positional
    named = {each.strip("*=") for each in old} <= {each.strip("*=") for each in new}
    required = {each.strip("*") for each in new if not each.endswith("=") and not each.startswith("...")}
    return kept and named and required <= {each.strip("*") for each in old}


def test_what_counts_as_a_break():
    assert accepts(["a", "b=", "c=", "*d="], ["a", "b"])
    for new in (["b", "a="], ["a"], ["a", "b"], ["a", "b=", "c"], ["a", "*b="]):
        assert not accepts(new, ["a", "b="])


def test_functions_and_classes_keep_their_paths_and_parameters():
    broken = []
    for row in (row for row in RELEASED if "module" in row):
        try:
            module = import_module(row["module"])
        except ImportError as error:
            broken.append(f"{row['module']}: {error}")
            continue
        for name, old in row["names"].items():
            thing = reduce(lambda found, part: getattr(found, part, None), name.split("."), module)
            if thing is None or not accepts(surface.parameters(thing), old):
                broken.append(f"{row['module']}.{name}({', '.join(old)})")
    assert len(RELEASED) > 200
    assert not broken, "\n".join(broken)


def test_commands_keep_their_flags():
    now = surface.commands()
    released = {(row["command"], flag) for row in RELEASED if "command" in row for flag in ("", *row["flags"])}
    assert ("rashomon audit", "--fail-on") in released
    assert released <= {(command, flag) for command, flags in now.items() for flag in ("", *flags)}
