"""JSON files as people save them."""

import json
import os
from pathlib import Path
from typing import Any

from rashomon.config import decode_text
from rashomon_protocol.errors import RashomonError

MAX_TRACE_MB = 512


def _read_bytes(path: Path, most_mb: int) -> bytes:
    """A pipe or a device has no size to go by, so it is read only as far as the limit."""
    most, raw = most_mb << 20, bytearray()
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        while size <= most and (chunk := file.read(1 << 20)):
            raw += chunk
            size = max(size, len(raw))
    if size > most:
        raise RashomonError(f"{path} is over {most_mb} MB, the limit for a file of this kind")
    return bytes(raw)


def read_text(path: Path, most_mb: int | None = None) -> str:
    try:
        return decode_text(_read_bytes(path, most_mb) if most_mb else path.read_bytes())
    except UnicodeDecodeError as error:
        raise RashomonError(f"{path} is not UTF-8 text (byte {error.start})") from None


def read_json(path: Path, most_mb: int = MAX_TRACE_MB) -> Any:
    try:
        return json.loads(read_text(path, most_mb))
    except RecursionError:
        raise RashomonError(f"{path} is nested too deeply to read") from None
    except ValueError as error:
        raise RashomonError(f"{path} is not valid JSON: {error}") from None
