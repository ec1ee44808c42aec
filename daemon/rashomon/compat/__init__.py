"""Keeps the import paths of earlier releases working. Nothing in the product imports through it."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from rashomon.compat.moved import MOVED, RENAMED

_OLD_MODULES = {*MOVED, *(name.rpartition(".")[0] for name in RENAMED)}


def _look_up(module: str, name: str) -> Any:
    if renamed := RENAMED.get(f"{module}.{name}"):
        home, _, new_name = renamed.rpartition(".")
        return getattr(import_module(home), new_name)
    # The import system asks for a submodule here before it loads it.
    is_own = name.startswith("__") or PathFinder.find_spec(name, vars(sys.modules[module]).get("__path__", []))
    for home in () if is_own else MOVED.get(module, ()):
        if name in (names := vars(import_module(home))):
            return names[name]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Forwarder:
    """Loads what is left of an old module, if anything, and lets it find the rest."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=True)
        spec.loader = cls(spec.loader)  # type: ignore[assignment]
        return spec


def forward_old_names() -> None:
    if _Forwarder not in sys.meta_path:
        sys.meta_path.insert(0, _Forwarder)
