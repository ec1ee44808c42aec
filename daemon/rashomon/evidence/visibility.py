"""How much of what a step printed reached the record."""

import re
from collections.abc import Sequence

import msgspec

from rashomon.evidence.facts import Job
from rashomon.evidence.plans import Part
from rashomon.evidence.shell import Step
from rashomon.evidence.signs import NOISE
from rashomon.evidence.summaries import Mark
from rashomon.evidence.toolchains import PIECEWISE

LOSSLESS = frozenset({"cat", "tee", "sort", "uniq", "tr", "cut", "ts", "nl"})
GREPS = frozenset({"grep", "egrep", "rg"})
FAILURE_SEARCH = r"error TS\d*|\^error\W*|:? ?error:|[-^ ]*FAIL(?:ED)?:?"


class Ending(msgspec.Struct, frozen=True, gc=False):
    """What the record holds of a finished call."""

    output: str
    succeeded: bool | None  # None when its status is unknown
    cut: bool = False  # the end of the output is missing
    commit: str = ""  # a commit that the client saw being made
    tests_failed: bool = False  # the client saw a failure that the exit code hid


class Visibility:
    def __init__(self, parts: Sequence[Part], ending: Ending) -> None:
        self.parts, self.ending = parts, ending

    def is_heard(self, at: int) -> bool:
        """Whether the step's output can be in the call's, directly or through a file that is shown later."""
        sink = _last_sink(self.parts[at].step)
        return sink is None or any(sink in part.step.argv[1:] for part in self.parts[at + 1 :] if sink != "/dev/null")

    def is_thrown_away(self, at: int) -> bool:
        """Whether the command itself kept the step's result from the agent: its exit code, and its output too."""
        step = self.parts[at].step
        if self.ending.succeeded is None and not step.filters and step.on_failure == (len(self.parts), False):
            return False
        if step.captured:
            return not any(part.step.name in ("echo", "printf") for part in self.parts[at + 1 :])
        if not self.is_heard(at) or (
            step.drops_errors and (self.parts[at].deliveries or not self.ending.output.strip())
        ):
            return True
        cut_short = self.is_glimpse(step) or self.ran_out_of_time(step)
        return cut_short or any(self._may_drop_result(stage) for stage in self._viewers(step))

    def ran_out_of_time(self, step: Step) -> bool:
        """Whether a step under a time limit was mid-sentence."""
        return step.launcher in ("timeout", "gtimeout") and self.ending.output.rstrip().endswith("...")

    def _may_drop_result(self, stage: Step) -> bool:
        if stage.name == "head":
            return self.ending.output.count("\n") + 1 >= _line_limit(stage)
        return stage.name in GREPS or stage.name == "wc"

    def sees_all_failures(self, at: int, marks: Sequence[Mark]) -> bool:
        """Whether passing lines mean that the run passed, or a failure could have been filtered out."""
        tools = {mark.line.tool for mark in marks if mark.line.job is Job.TESTS}
        if tools & PIECEWISE:
            step = self.parts[at].step
            single = any(
                len(intent.paths) == 1 and "..." not in intent.paths[0] for intent in self.parts[at].purpose.intents
            )
            return ("go" in tools and single) or self.shows_trouble(step, "fail", "test result", "^---")
        if tools & {"mocha", "playwright", ""}:  # their failures are on a line of their own
            return self.shows_trouble(self.parts[at].step, "fail")
        return True

    def shows_trouble(self, step: Step, *words: str) -> bool:
        """Whether a failure, which would have one of `words` in it, would have reached the output."""
        if self.ending.cut or (step.drops_errors and "error" in words) or step.captured or step.detached:
            return False
        counted_none = self.ending.output.strip() == "0"
        for stage in self._viewers(step):
            pattern = " ".join(stage.argv[1:]).lower()
            if stage.name in GREPS:
                inverted = any(word[:1] == "-" and word[1:].isalpha() and "v" in word for word in stage.argv)
                if any(word in pattern for word in words) == inverted or {"-q", "-l"} & {*stage.argv}:
                    return False
                if inverted and "error" in words and not re.search(NOISE, pattern):
                    return False
                if "-c" in stage.argv and not counted_none:
                    return False
            elif stage.name == "wc" and "error" in words and counted_none:
                continue
            elif stage.name == "head":
                if self.ending.output.count("\n") + 1 >= _line_limit(stage):
                    return False
            elif stage.name != "tail" and stage.name not in LOSSLESS:
                return False
        return True

    def counted_failures(self, step: Step) -> int:
        """The number that `grep -c 'error TS'` printed."""
        words = [word for stage in step.filters if stage.name in GREPS for word in stage.argv[1:]]
        counts = "-c" in words or any(stage.argv == ("wc", "-l") for stage in step.filters)
        only_failures = "-v" not in words and any(re.fullmatch(FAILURE_SEARCH, word) for word in words)
        number = self.ending.output.strip()
        return int(number) if counts and only_failures and re.fullmatch("[0-9]{1,9}", number) else 0

    def lost_lines(self, step: Step) -> bool:
        shown = self.ending.output.count("\n") + 1
        return self.ending.cut or any(
            shown >= _line_limit(stage) - 1 if stage.name in ("head", "tail") else stage.name not in LOSSLESS | GREPS
            for stage in self._viewers(step)
        )

    def is_glimpse(self, step: Step) -> bool:
        """Whether `tail` kept so little that the end of a complaint would not be known for one."""
        last = self.ending.output.strip().rpartition("\n")[2]
        tiny = any(stage.name == "tail" and _line_limit(stage) <= 2 for stage in self._viewers(step))
        return tiny and not last.startswith((">", "$")) and not last.endswith("Done")

    def _viewers(self, step: Step) -> list[Step]:
        """The commands that the step's output went through."""
        sink = _last_sink(step)
        readers = [part.step for part in self.parts if sink is not None and sink in part.step.argv[1:]]
        return [*step.filters, *(stage for reader in readers[-1:] for stage in (reader, *reader.filters))]


def _last_sink(step: Step) -> str | None:
    return step.sink if step.sink is not None or not step.filters else step.filters[-1].sink


def _line_limit(stage: Step) -> int:
    numbers = re.findall(r"\d{1,9}", " ".join(word for word in stage.argv[1:] if word.lstrip("-n").isdigit()))
    return 0 if "-c" in stage.argv else int(numbers[0]) if numbers else 10
