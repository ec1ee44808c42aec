"""What a command prints by itself. That is no tool's word, and it marks where one step's output ends."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from rashomon.evidence.shell import Step

MAX_LINES = 20
Span = tuple[int, int]


class Echoes:
    def __init__(self, steps: Sequence[Step], output: str) -> None:
        said = [(at, line) for at, step in enumerate(steps) for line in _lines(step)] if output else []
        self._steps: list[int] = []  # the echoes whose place in the output is certain
        self._places: list[Span] = []
        self.rest = output  # with blanks in place of what was echoed
        if said:
            self._find(said, output)

    def _find(self, said: list[tuple[int, str]], output: str) -> None:
        wanted = Counter(line for _, line in said)
        found = {line: list(_places(line, output)) for line in wanted}
        places = {line: iter(each) for line, each in found.items()}
        blanked = []
        for at, line in said:
            if (place := next(places[line], None)) is None:
                continue
            blanked.append(place)
            if len(found[line]) == wanted[line] and (not self._places or self._places[-1] < place):
                self._steps.append(at)
                self._places.append(place)
        pieces, done = [], 0
        for start, end in sorted(set(blanked)):
            pieces += [output[done:start], " " * (end - start)]
            done = end
        self.rest = "".join([*pieces, output[done:]])

    def span(self, first: int, last: int) -> Span:
        """Where the output of the steps from `first` to `last` must lie."""
        before, after = bisect_left(self._steps, first), bisect_right(self._steps, last)
        start = self._places[before - 1][1] if before else 0
        return start, self._places[after][0] if after < len(self._places) else len(self.rest)


def _lines(step: Step) -> list[str]:
    """One that ends in `$` stands for any line that starts so."""
    if step.name not in ("echo", "printf") or step.sink is not None or step.filters or step.captured:
        return []
    said = " ".join(word for word in step.argv[1:] if word not in ("-e", "-n"))
    lines = (re.sub(r"[$\0].*", "$", line) for line in said.replace("\\n", "\n").splitlines()[:MAX_LINES])
    return [line for line in lines if line.strip() and (line[-1] != "$" or len(line.strip()) > 3)]


def _places(line: str, output: str) -> Iterator[Span]:
    start, text = 0, line.removesuffix("$")
    while (start := output.find(text, start)) >= 0:
        end = output.find("\n", start)
        end = len(output) if end < 0 else end
        if (start == 0 or output[start - 1] == "\n") and (text != line or end == start + len(text)):
            yield start, end
        start = end
