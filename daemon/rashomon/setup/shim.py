"""The compiled shim and the link to its interpreter, both at fixed paths in the data directory."""

import hashlib
import marshal
import os
import re
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import rashomon_shim
from rashomon_protocol.errors import RashomonError
from rashomon_protocol.paths import DataDir
from rashomon_store.files import write_atomically


def lasting(path: str) -> str:
    """Homebrew removes Cellar/NAME/VERSION in an upgrade, and keeps opt/NAME pointing at the new one."""
    linked = re.sub(r"/Cellar/([^/]+)/[^/]+/", r"/opt/\1/", path, count=1)
    return linked if os.path.exists(linked) else path


def _interpreter() -> str:
    """The real Python, not the virtual environment's, so that hooks outlive the environment."""
    return lasting(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))


def _header() -> bytes:
    # Python runs a .pyc given by name without checking the 12 bytes after the magic; ours identify the source.
    return MAGIC_NUMBER + bytes(4) + hashlib.sha256(Path(rashomon_shim.__file__).read_bytes()).digest()[:8]


def is_current(data: DataDir) -> bool:
    try:
        return data.shim.read_bytes().startswith(_header()) and os.readlink(data.python) == _interpreter()
    except OSError:
        return False


def put_in_place(data: DataDir) -> None:
    if data.python.exists() and not data.python.is_symlink():
        raise RashomonError(f"{data.python} is not rashomon's: set RASHOMON_DATA_DIR to a folder of its own")
    code = compile(Path(rashomon_shim.__file__).read_bytes(), "rashomon_shim", "exec", dont_inherit=True, optimize=2)
    write_atomically(data.shim, _header() + marshal.dumps(code))
    link = data.python.with_name(f".python.{os.getpid()}")
    link.unlink(missing_ok=True)
    link.symlink_to(_interpreter())
    link.replace(data.python)
