"""Another program's JSON settings, changed with care: merged, backed up and replaced atomically."""

import codecs
import json
import math
import os
import re
import stat
from pathlib import Path
from typing import Any

from rashomon.config import decode_text
from rashomon_protocol.errors import RashomonError
from rashomon_store.files import write_atomically


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(content := dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs]
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"the key {repeated!r} appears twice, and saving would drop one")
    return content


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"the number {text[:40]} could not be written back as JSON")
    return number


def parse(raw: bytes, path: Path) -> dict[str, Any]:
    try:
        text = decode_text(raw)
        content = json.loads(text, object_pairs_hook=_refuse_repeats, parse_float=_finite) if text.strip() else {}
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}, column {error.colno}: {error.msg}"
        raise RashomonError(
            f"{path} is not valid JSON ({problem}). Mend it and try again; it was not changed."
        ) from None
    except (ValueError, RecursionError) as error:
        raise RashomonError(f"{path} cannot be edited: {error}. It was not changed.") from None
    if not isinstance(content, dict):
        raise RashomonError(f"{path} should hold a JSON object. It was not changed.")
    return content


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))  # a symlink into a dotfiles repository stays a symlink
        self.backup = path.with_name(f"{path.name}.before-rashomon")
        self.original = self._read()
        self.content = parse(self.original or b"", path)

    def _read(self) -> bytes | None:
        try:
            return self.target.read_bytes()
        except FileNotFoundError:
            return None

    @property
    def changed(self) -> bool:
        return self.content != parse(self.original or b"", self.path)

    def render(self) -> bytes:
        """In the file's own indentation and line ends. Content that equals the backup's gets its very bytes."""
        if self.backup.is_file():
            try:
                if parse(before := self.backup.read_bytes(), self.backup) == self.content:
                    return before
            except RashomonError:
                pass
        old = decode_text(self.original or b"")
        indent = re.search(r'^([ \t]+)"', old, re.MULTILINE)
        text = json.dumps(self.content, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        raw = (text.replace("\n", "\r\n") if "\r\n" in old else text).encode("utf-8", "backslashreplace")
        return codecs.BOM_UTF8 + raw if (self.original or b"").startswith(codecs.BOM_UTF8) else raw

    def save(self) -> None:
        if not self.changed:
            return
        if self._read() != self.original:
            raise RashomonError(f"{self.path} was changed by another program just now. Try again.")
        self.target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        rendered, mode = self.render(), 0o600
        if self.original is not None:
            mode = stat.S_IMODE(self.target.stat().st_mode)
            if b"shim.pyc" not in self.original:
                write_atomically(self.backup, self.original)
        write_atomically(self.target, rendered, mode)
        self.original = rendered

    def restore(self) -> None:
        """Saves after our entries were removed. A file that we made and that is now empty goes too."""
        made_by_us = not self.backup.exists()
        self.save()
        if made_by_us and not self.content and not self.path.is_symlink():
            self.path.unlink()
        elif not made_by_us and self.backup.read_bytes() == self.original:
            self.backup.unlink()
