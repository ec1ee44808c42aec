import ast
import sys

import pytest

from support.machine import REPOSITORY

LAYERS = [
    "rashomon.compat", "rashomon.api",
    "rashomon.__main__", "rashomon.cli", "rashomon.setup", "rashomon.server", "rashomon.catalog",
    "rashomon.collector", "rashomon.views", "rashomon.attention", "rashomon.verify",
    "rashomon.exchange", "rashomon.replay", "rashomon.history", "rashomon.costs", "rashomon.record", "rashomon.claims",
    "rashomon.evidence", "rashomon.session", "rashomon.agents", "rashomon.session.model", "rashomon",
    "rashomon_store", "rashomon_protocol", "rashomon_shim",
]  # fmt: skip
PURE = ("rashomon.claims", "rashomon.evidence", "rashomon.session.builder", "rashomon.session.model")
SOURCES = {
    ".".join(path.relative_to(REPOSITORY / folder).with_suffix("").parts): path
    for folder in ("daemon", "store", "protocol", "shim")
    for path in (REPOSITORY / folder).rglob("*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(SOURCES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def depth(module):
    return LAYERS.index(max((layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")), key=len))


def test_imports_point_down():
    upward = {
        (module, name)
        for module in SOURCES
        for name in imports(module)
        if name.startswith("rashomon") and depth(name) < depth(module) and module != "rashomon.__init__"
    }
    assert upward == set()


@pytest.mark.parametrize("package", PURE)
def test_judging_has_no_io_clock_or_event_loop(package):
    used = {name.split(".")[0] for module in SOURCES if module.startswith(package) for name in imports(module)}
    assert used
    assert not used & {"trio", "time", "subprocess", "socket", "sqlite3", "shutil"}


def test_the_shim_is_one_file_of_the_standard_library():
    assert [module for module in SOURCES if module.startswith("rashomon_shim")] == ["rashomon_shim.__init__"]
    assert set(imports("rashomon_shim.__init__")) == {"_signal", "_socket", "posix", "sys", "time"}
    assert set(imports("rashomon_shim.__init__")) <= sys.stdlib_module_names
