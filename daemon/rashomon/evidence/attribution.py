"""Which step of a command printed which result."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rashomon.evidence import stages
from rashomon.evidence.facts import Job
from rashomon.evidence.plans import Part
from rashomon.evidence.summaries import Mark, find_marks
from rashomon.evidence.toolchains import LANGUAGE_OF, OWN_LINES, PIECEWISE, RARE_LINES
from rashomon.evidence.toolchains.model import Says
from rashomon.evidence.toolchains.polyglot import HOOK_RUNNERS
from rashomon.evidence.visibility import Ending, Visibility

# Whose step may have printed a job's lines, nearest first: a build type-checks, and a test run builds.
HOSTS = {
    Job.TESTS: (Job.TESTS, Job.BUILD),
    Job.BUILD: (Job.BUILD, Job.TYPES, Job.LINT, Job.TESTS),
    Job.TYPES: (Job.TYPES, Job.BUILD, Job.LINT, Job.TESTS),
    Job.LINT: (Job.LINT, Job.TYPES, Job.BUILD, Job.TESTS),
    None: (),
}


class Attribution:
    """`speakers` are the steps that may run checks and whose output can be in `output`."""

    def __init__(self, parts: Sequence[Part], speakers: list[int], output: str, view: Visibility | None = None) -> None:
        self.parts, self.speakers = parts, speakers
        self.marks: dict[int, list[Mark]] = {}
        self.shared: set[int] = set()  # steps whose lines could not be told from another's
        if speakers and output:
            self._view = view or Visibility(parts, Ending(output, None))
            self._attribute(self._find(self._view.echoes.rest))

    def _find(self, output: str) -> list[Mark]:
        marks = self._with_own_lines(find_marks(output), output)
        untold = not any(mark.line.job is Job.TESTS for mark in marks)
        if untold and any(_may_test(self.parts[at]) for at in self.speakers):
            rare = find_marks(output, RARE_LINES)
            if rare and not stages.only_prints(output):
                return sorted(marks + rare, key=lambda mark: mark.at)
        return marks

    def _with_own_lines(self, marks: list[Mark], output: str) -> list[Mark]:
        """A line that two tools print is the word of the one that the command names."""
        own: dict[int, Mark] = {}
        named = {
            at: {self.parts[at].step.name, *(i.tool for i in self.parts[at].purpose.intents)} for at in self.speakers
        }
        for at, tools in named.items():
            lines = [line for line in OWN_LINES if line.tool in tools]
            for start, end in self._view.spans(at) if lines else ():
                # Where a failure is already told, a look-alike is more likely a part of that.
                if not any(mark.bad and start <= mark.at <= end for mark in marks):
                    own |= {mark.at: mark for mark in find_marks(output, lines) if start <= mark.at <= end}
        kept = [m for m in marks if m.at not in own or any(m.line.tool in tools for tools in named.values())]
        return sorted([*kept, *own.values()], key=lambda mark: mark.at) if own else marks

    def _attribute(self, marks: list[Mark]) -> None:
        groups: dict[tuple[int, ...], list[Mark]] = {}
        owners: dict[tuple[tuple[int, ...], str, Job | None], tuple[int, ...]] = {}
        spans = [(at, start, end) for at in self.speakers for start, end in self._view.spans(at)] if marks else []
        for mark in marks:
            near = tuple(at for at, start, end in spans if start <= mark.at <= end)
            if (key := (near, mark.line.tool, mark.line.job)) not in owners:
                owners[key] = self._owners(*key)
            groups.setdefault(owners[key], []).append(mark)
        for steps, group in groups.items():
            chunks = (_go_commands(group, len(steps)) or _chunks(group)) if len(steps) > 1 else [group]
            in_turn = len(chunks) == len(steps) or (len(chunks) < len(steps) and self._stops_at_failure(steps, chunks))
            for at, chunk in zip(steps, chunks if in_turn else [group] * len(steps), strict=False):
                self.marks.setdefault(at, []).extend(chunk)
            if not in_turn:
                self.shared.update(steps)

    def _stops_at_failure(self, steps: tuple[int, ...], chunks: list[list[Mark]]) -> bool:
        last, following = steps[len(chunks) - 1 : len(chunks) + 1]
        piecewise = chunks[0][0].line.tool in PIECEWISE
        return (
            not piecewise and any(mark.bad for mark in chunks[-1]) and self.parts[last].step.on_failure[0] > following
        )

    def _owners(self, speakers: tuple[int, ...], tool: str, job: Job | None) -> tuple[int, ...]:
        def having(job: Job, accept: str) -> Iterator[int]:
            for at in speakers:
                for intent in self.parts[at].purpose.intents:
                    if intent.job is job and not intent.implied and _relation(intent.tool, tool) == accept:
                        yield at

        tasks = [at for at in speakers if self.parts[at].purpose.composite]
        if job is None:
            return tuple([at for at in tasks if self.parts[at].step.name.startswith(tool)] or tasks)
        tiers = [having(job, "same"), having(job, "task"), having(job, "kin")]
        tiers.append(at for at in speakers if self.parts[at].purpose.umbrella)
        tiers += [having(host, accept) for host in HOSTS[job][1:] for accept in ("same", "kin", "task")]
        tiers += [(at for at in speakers if self.parts[at].runs_hooks), iter(tasks)]
        tiers.append(at for at in speakers if self.parts[at].step.name in HOOK_RUNNERS)
        return next(filter(None, (tuple(dict.fromkeys(tier)) for tier in tiers)), ())


def _may_test(part: Part) -> bool:
    if part.purpose.intents:
        return any(intent.job is Job.TESTS for intent in part.purpose.intents)
    return part.purpose.composite and (part.purpose.umbrella or any("test" in word for word in part.options.words[:16]))


def _relation(step_tool: str, line_tool: str) -> str:
    if not step_tool:
        return "task"
    language = LANGUAGE_OF.get(step_tool)
    return "same" if step_tool == line_tool else "kin" if language in ("", LANGUAGE_OF.get(line_tool, language)) else ""


def _go_commands(marks: list[Mark], count: int) -> list[list[Mark]] | None:
    """Go sums up no command, but ends a failed one with a bare FAIL. Within one, the package's name follows that."""
    ends = [
        at
        for at, (mark, following) in enumerate(pairwise(marks), 1)
        if (mark.line.tool, mark.line.says, mark.name) == ("go", Says.FAIL, "") and following.line.says is not Says.FAIL
    ]
    return [marks[start:end] for start, end in pairwise([0, *ends, len(marks)])] if len(ends) + 1 == count else None


def _chunks(marks: list[Mark]) -> list[list[Mark]]:
    """Split after each summary; lines that trail the last one stay with it."""
    chunks: list[list[Mark]] = [[]]
    for mark in marks:
        closed = any(earlier.final for earlier in chunks[-1][-3:])
        if closed and (mark.line.says is not Says.FAIL or mark.line.tool in PIECEWISE):
            chunks.append([])
        chunks[-1].append(mark)
    return chunks
