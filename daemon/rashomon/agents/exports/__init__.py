"""Reading exported sessions back: the Toolscore trace and the JSONL tree."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from rashomon.config import decode_text

if TYPE_CHECKING:
    from rashomon.session.model import Session

_HEAD_BYTES = 512
_TREE = re.compile(r'"format":\s*"rashomon"')
_TRACE = re.compile(r'\W{0,64}\{\s*"(?:format|source|calls|tool_calls|final_answer)"')


def read_export(path: Path) -> "Session | None":
    """The session that `path` holds, or None if it is in neither format."""
    with path.open("rb") as file:
        head = decode_text(file.read(_HEAD_BYTES), "ignore")
    if _TREE.search(head.lstrip().partition("\n")[0]):
        from rashomon.agents.exports.tree import read_tree

        return read_tree(path)
    if (certain := bool(_TRACE.match(head))) or path.suffix == ".json":
        from rashomon.agents.exports.trace import read_trace

        return read_trace(path, certain)
    return None
