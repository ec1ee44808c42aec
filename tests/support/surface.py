"""What a program can depend on. Run with a release's Python, it prints that release's file for tests/data/."""

import inspect
import json
import pkgutil
from enum import Enum
from importlib import import_module

import typer

from rashomon.cli import build_app

PACKAGES = ("rashomon", "rashomon_store", "rashomon_protocol", "rashomon_shim")


def parameters(thing):
    """`*name` is keyword-only, `...name` takes the rest, and `name=` has a default."""
    if isinstance(thing, type) and issubclass(thing, Enum):
        return []
    try:
        found = inspect.signature(thing).parameters.values()
    except (ValueError, TypeError):
        return []
    marks = {
        inspect.Parameter.KEYWORD_ONLY: "*",
        inspect.Parameter.VAR_POSITIONAL: "...",
        inspect.Parameter.VAR_KEYWORD: "...",
    }
    return [f"{marks.get(each.kind, '')}{each.name}{'' if each.default is each.empty else '='}" for each in found]


def _defined_in(module):
    for name, thing in vars(module).items():
        if name[0] != "_" and callable(thing) and getattr(thing, "__module__", "") == module.__name__:
            if getattr(thing, "__name__", "") != name:
                continue
            yield name, parameters(thing)
            members = vars(thing) if isinstance(thing, type) else {}
            for member in members:
                if member[0] != "_" and inspect.isroutine(method := getattr(thing, member)):
                    yield f"{name}.{member}", parameters(method)


def names():
    modules = [import_module(package) for package in PACKAGES]
    for package in modules[:]:
        found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        modules += [import_module(each.name) for each in found if not each.name.endswith("__main__")]
    return {module.__name__: dict(_defined_in(module)) for module in modules}


def commands(command=None, name="rashomon"):
    command = command or typer.main.get_command(build_app())
    flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"]
    found = {name: sorted(flags)}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


if __name__ == "__main__":
    for module, defined in names().items():
        print(json.dumps({"module": module, "names": defined}))
    for command, flags in commands().items():
        print(json.dumps({"command": command, "flags": flags}))
