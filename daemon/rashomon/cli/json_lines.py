"""JSON on standard output."""

import sys

import msgspec


def print_json(value: object) -> None:
    """One line. Takes structs as well as plain values."""
    try:
        line = msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file name that is not UTF-8
        import json

        line = json.dumps(msgspec.to_builtins(value)).encode()
    sys.stdout.flush()
    sys.stdout.buffer.write(line + b"\n")
