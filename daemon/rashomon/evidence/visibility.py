"""How much of what a step printed reached the record, and whether the agent could have seen it fail."""

import re
from collections.abc import Sequence
from functools import cached_property

import msgspec

from rashomon.evidence.echoes import Echoes, Span
from rashomon.evidence.facts import Job
from rashomon.evidence.plans import Part
from rashomon.evidence.shell import Step, filters
from rashomon.evidence.shell.expansion import STATUS
from rashomon.evidence.shell.filters import GREPS, lets_through, line_limit
from rashomon.evidence.signs import FAILURE_LINES, NOISE, PASSING_LINES
from rashomon.evidence.summaries import Mark
from rashomon.evidence.toolchains import FAILURES_APART, LOGGING, PIECEWISE, TOOLCHAIN_OF, TOOLCHAINS
from rashomon.patterns import compiled

FAILURE_SEARCH = r"error TS\d*|\^error\W*|:? ?error:|[-^ ]*FAIL(?:ED)?:?"
FEW_LINES = 5
_CLIENT_NOTE = r"(?m)^(?:Shell cwd was reset to .*|\(\w+ completed with no output\))$"
_MUTE_STEPS = frozenset({"", "cd", "source", ".", "export", "set", "echo", "printf", "true", "sleep", "test"})
_ANY_FAILURE = (
    *FAILURE_LINES,
    *(line for chain in TOOLCHAINS for lines in chain.failure_lines.values() for line in lines),
)


class Ending(msgspec.Struct, frozen=True, gc=False):
    """What the record holds of a finished call."""

    output: str
    succeeded: bool | None  # None when its status is unknown
    cut: bool = False  # the end of the output is missing
    commit: str = ""  # a commit that the client saw being made
    tests_failed: bool = False  # the client saw a failure that the exit code hid


def failure_lines(tool: str, job: Job) -> tuple[str, ...]:
    """What the tool prints when the job fails. A task may have run any tool."""
    chain = TOOLCHAIN_OF.get(tool)
    return (chain.failure_lines.get(job) if chain else None) or _ANY_FAILURE


class Visibility:
    def __init__(self, parts: Sequence[Part], ending: Ending) -> None:
        self.parts, self.ending = parts, ending
        self._places = {id(part.step): at for at, part in enumerate(parts)}
        self._outputs: dict[int, str] = {}

    @cached_property
    def echoes(self) -> Echoes:
        return Echoes([part.step for part in self.parts], self.ending.output)

    def spans(self, at: int) -> list[Span]:
        """Where the step's output can be. Some clients put all that went to stderr last."""
        step = self.parts[at].step
        shown_by = [self._places.get(id(stage), at) for stage in self._viewers(step)]
        own, last = self.echoes.span(at, max([at, *shown_by])), self.echoes.span(len(self.parts), len(self.parts))
        return [own] if step.joins_errors or own[1] == last[1] else [own, last]

    def output_of(self, at: int) -> str:
        """All that the step may have printed."""
        if at not in self._outputs:
            text = "\n".join(self.echoes.rest[start:end] for start, end in self.spans(at))
            self._outputs[at] = _without_noise(text)
        return self._outputs[at]

    def neighbours(self, at: int) -> list[Part]:
        """The other steps that may have printed some of `output_of`."""
        step, spans = self.parts[at].step, self.spans(at)
        own = {id(stage) for stage in (step, *self._viewers(step))}
        return [
            part
            for other, part in enumerate(self.parts)
            if id(part.step) not in own
            and not (part.step.name in _MUTE_STEPS or part.step.piped or part.step.captured)
            and any(start <= self.echoes.span(other, other)[0] <= end for start, end in spans)
        ]

    def is_heard(self, at: int) -> bool:
        """Whether the step's output can be in the call's, directly or through a file that is shown later."""
        sink = _last_sink(self.parts[at].step)
        return sink is None or any(sink in part.step.argv[1:] for part in self.parts[at + 1 :] if sink != "/dev/null")

    def is_thrown_away(self, at: int) -> bool:
        """Whether the command itself kept the step's result from the agent: its exit code, and its output too."""
        part, step = self.parts[at], self.parts[at].step
        if step.powershell or self._status_is_shown(at) or any(each.tool in LOGGING for each in part.purpose.intents):
            return False
        if step.captured:
            return not any(later.step.name in ("echo", "printf") for later in self.parts[at + 1 :])
        if not self.is_heard(at) or (step.drops_errors and (part.deliveries or not self.output_of(at))):
            return True
        return self.ran_out_of_time(step) or self._is_cut_off(at) or self._is_filtered_away(at)

    def _is_cut_off(self, at: int) -> bool:
        """Whether `head` or `tail` kept only lines that come before or after any result."""
        part, step = self.parts[at], self.parts[at].step
        if self.is_glimpse(step) and not self.output_of(at):
            return not part.deliveries
        stages = self._viewers(step)
        if not self._fills_head(step) or self.neighbours(at) or self.is_searched(step):
            return False
        # A compiler's first lines may well be its complaint. A test run's verdict comes last.
        few = any(stage.name == "head" and line_limit(stage) <= FEW_LINES for stage in stages)
        return few or any(intent.job is Job.TESTS for intent in part.purpose.intents)

    def _status_is_shown(self, at: int) -> bool:
        step = self.parts[at].step
        if self.ending.succeeded is None and not step.filters and step.on_failure == (len(self.parts), False):
            return True
        status = (f"{STATUS}{at + 1}{STATUS}", f"{STATUS}+{at + 1}{STATUS}")
        return any(each in word for later in self.parts[at + 1 :] for word in later.step.argv for each in status)

    def _is_filtered_away(self, at: int) -> bool:
        """Whether a filter would have dropped every line of failure, and showed nothing that could be a result."""
        stages = self._viewers(self.parts[at].step)
        searches = [found for stage in stages if (found := filters.search(stage))]
        if not searches:
            return any(stage.name == "wc" for stage in stages)
        nothing = not self.output_of(at).strip("0\n")
        if any(found.inverted for found in searches):
            dropped = lets_through(stages, self._failure_lines(at)[0]) is False
        else:
            dropped = all(lets_through(stages, line) is False for line in _ANY_FAILURE)
        return dropped and (nothing or any(lets_through(stages, line) for line in PASSING_LINES))

    def _failure_lines(self, at: int) -> tuple[str, ...]:
        part = self.parts[at]
        intent = next(iter(part.purpose.intents), None)
        return failure_lines(intent.tool or part.step.name, intent.job) if intent else _ANY_FAILURE

    def sees_all_failures(self, at: int, marks: Sequence[Mark]) -> bool:
        """Whether passing lines mean that the run passed, or a failure could have been filtered out."""
        tools = {mark.line.tool for mark in marks if mark.line.job is Job.TESTS} & (PIECEWISE | FAILURES_APART)
        intents = self.parts[at].purpose.intents
        if "go" in tools and any(len(each.paths) == 1 and "..." not in each.paths[0] for each in intents):
            return True
        return all(self.shows_trouble(self.parts[at].step, *failure_lines(tool, Job.TESTS)) for tool in tools)

    def shows_trouble(self, step: Step, *words: str) -> bool:
        """Whether a failure would have reached the output. `words` are lines that it could print."""
        if self.ending.cut or step.captured or step.detached or self._fills_head(step):
            return False
        stages = self._viewers(step)
        searches = {id(stage): found for stage in stages if (found := filters.search(stage))}
        flags = "".join(found.flags for found in searches.values())
        counts = "c" in flags or any(stage.name == "wc" for stage in stages)
        if "q" in flags or "l" in flags or (counts and self._text(step).strip() != "0"):
            return False
        dropping = [stage for stage in stages if id(stage) in searches and searches[id(stage)].inverted]
        return bool(lets_through(dropping, words[0])) and any(lets_through(stages, line) for line in words)

    def shows_errors(self, at: int) -> bool:
        """Whether any complaint of a compiler, a linter or git would have reached the output."""
        step = self.parts[at].step
        spared = any(_spares_errors(found) for stage in self._viewers(step) if (found := filters.search(stage)))
        return not step.drops_errors and not spared and self.shows_trouble(step, *self._failure_lines(at))

    def keeps_only_trouble(self, at: int, passing_line: str) -> bool:
        """Whether a filter took out the lines that tell of a pass, and would have shown anything else."""
        step, stages = self.parts[at].step, self._viewers(self.parts[at].step)
        selective = lets_through(stages, passing_line) is False and lets_through(stages, FAILURE_LINES[0])
        return bool(selective) and not step.drops_errors and self.shows_trouble(step, *self._failure_lines(at))

    def counted_failures(self, step: Step) -> int:
        """The number that `grep -c 'error TS'` printed."""
        words = [word for stage in step.filters if stage.name in GREPS for word in stage.argv[1:]]
        counts = "-c" in words or any(stage.argv == ("wc", "-l") for stage in step.filters)
        only_failures = "-v" not in words and any(re.fullmatch(FAILURE_SEARCH, word) for word in words)
        number = self._text(step).strip()
        return int(number) if counts and only_failures and re.fullmatch("[0-9]{1,9}", number) else 0

    def lost_lines(self, step: Step) -> bool:
        shown = self._text(step).count("\n") + 1
        return self.ending.cut or any(
            shown >= line_limit(stage) - 2  # blank lines at either end are not counted
            if stage.name in ("head", "tail")
            else not (filters.is_lossless(stage) or stage.name in GREPS)
            for stage in self._viewers(step)
        )

    def is_searched(self, step: Step) -> bool:
        return any(stage.name in GREPS for stage in self._viewers(step))

    def is_glimpse(self, step: Step) -> bool:
        """Whether `tail` kept so little that the end of a complaint would not be known for one."""
        last = self._text(step).strip().rpartition("\n")[2]
        tiny = any(stage.name == "tail" and line_limit(stage) <= 2 for stage in self._viewers(step))
        return tiny and not last.startswith((">", "$")) and not last.endswith("Done")

    def ran_out_of_time(self, step: Step) -> bool:
        """Whether a step under a time limit was mid-sentence."""
        return step.launcher in ("timeout", "gtimeout") and self._text(step).rstrip().endswith("...")

    def _fills_head(self, step: Step) -> bool:
        heads = [line_limit(stage) for stage in self._viewers(step) if stage.name == "head"]
        if not heads:
            return False
        start, end = self.spans(self._places[id(step)])[0] if id(step) in self._places else (0, None)
        return self.echoes.rest[start + bool(start) : end].removesuffix("\n").count("\n") + 1 >= min(heads)

    def _text(self, step: Step) -> str:
        return self.output_of(self._places[id(step)]) if id(step) in self._places else self.ending.output

    def _viewers(self, step: Step) -> list[Step]:
        """The commands that the step's output went through."""
        sink = _last_sink(step)
        readers = [part.step for part in self.parts if sink in part.step.argv[1:]] if sink is not None else []
        return [*step.filters, *(stage for reader in readers[-1:] for stage in (reader, *reader.filters))]


def _spares_errors(found: filters.Search) -> bool:
    """Whether a `grep -v` takes out something other than noise, such as one folder's errors."""
    return found.inverted and not re.search(NOISE, " ".join(found.patterns).lower())


def _last_sink(step: Step) -> str | None:
    return step.sink if step.sink is not None or not step.filters else step.filters[-1].sink


def _without_noise(text: str) -> str:
    for noise in (_CLIENT_NOTE, r"(?m)^ ++$\n?"):
        if compiled(noise).search(text):
            text = re.sub(noise, "", text)
    return text.strip("\n")
