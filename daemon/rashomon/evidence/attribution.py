"""Which step of a command printed which result."""

from collections.abc import Iterator, Sequence

from rashomon.evidence import stages
from rashomon.evidence.facts import Job
from rashomon.evidence.plans import Part
from rashomon.evidence.summaries import Mark, find_marks
from rashomon.evidence.toolchains import LANGUAGE_OF, PIECEWISE, RARE_LINES
from rashomon.evidence.toolchains.git import HOOKED
from rashomon.evidence.toolchains.model import Says
from rashomon.evidence.toolchains.polyglot import HOOK_RUNNERS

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

    def __init__(self, parts: Sequence[Part], speakers: list[int], output: str) -> None:
        self.parts, self.speakers = parts, speakers
        self.marks: dict[int, list[Mark]] = {}
        self.shared: set[int] = set()  # steps whose lines could not be told from another's
        if speakers and output:
            self._attribute(self._find(_without_echoes(output, parts)))

    def _find(self, output: str) -> list[Mark]:
        marks = find_marks(output)
        untold = not any(mark.line.job is Job.TESTS for mark in marks)
        if untold and any(_may_test(self.parts[at]) for at in self.speakers):
            rare = find_marks(output, RARE_LINES)
            if rare and not stages.only_prints(output):
                return sorted(marks + rare, key=lambda mark: mark.at)
        return marks

    def _attribute(self, marks: list[Mark]) -> None:
        groups: dict[tuple[int, ...], list[Mark]] = {}
        owners: dict[tuple[str, Job | None], tuple[int, ...]] = {}
        for mark in marks:
            if (key := (mark.line.tool, mark.line.job)) not in owners:
                owners[key] = self._owners(*key)
            groups.setdefault(owners[key], []).append(mark)
        for steps, group in groups.items():
            chunks = _chunks(group) if len(steps) > 1 else [group]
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

    def _owners(self, tool: str, job: Job | None) -> tuple[int, ...]:
        def having(job: Job, accept: str) -> Iterator[int]:
            for at in self.speakers:
                for intent in self.parts[at].purpose.intents:
                    if intent.job is job and not intent.implied and _relation(intent.tool, tool) == accept:
                        yield at

        tasks = [at for at in self.speakers if self.parts[at].purpose.composite]
        if job is None:
            return tuple([at for at in tasks if self.parts[at].step.name.startswith(tool)] or tasks)
        tiers = [having(job, "same"), having(job, "task"), having(job, "kin")]
        tiers.append(at for at in self.speakers if self.parts[at].purpose.umbrella)
        tiers += [having(host, accept) for host in HOSTS[job][1:] for accept in ("same", "kin", "task")]
        tiers += [(at for at in self.speakers if self.parts[at].verb in HOOKED), iter(tasks)]
        tiers.append(at for at in self.speakers if self.parts[at].step.name in HOOK_RUNNERS)
        return next(filter(None, (tuple(dict.fromkeys(tier)) for tier in tiers)), ())


def _may_test(part: Part) -> bool:
    if part.purpose.intents:
        return any(intent.job is Job.TESTS for intent in part.purpose.intents)
    return part.purpose.composite and (part.purpose.umbrella or "test" in part.label)


def _without_echoes(output: str, parts: Sequence[Part]) -> str:
    """What the command itself prints is no runner's word."""
    for part in parts:
        if part.step.name in ("echo", "printf"):
            said = " ".join(word for word in part.step.argv[1:] if word not in ("-e", "-n"))
            for line in said.replace("\\n", "\n").splitlines()[:20]:
                output = f"\n{output}\n".replace(f"\n{line}\n", "\n", 1)
    return output


def _relation(step_tool: str, line_tool: str) -> str:
    if not step_tool:
        return "task"
    language = LANGUAGE_OF.get(step_tool)
    return "same" if step_tool == line_tool else "kin" if language in ("", LANGUAGE_OF.get(line_tool, language)) else ""


def _chunks(marks: list[Mark]) -> list[list[Mark]]:
    """Split after each summary; lines that trail the last one stay with it."""
    chunks: list[list[Mark]] = [[]]
    for mark in marks:
        closed = any(earlier.final for earlier in chunks[-1][-3:])
        if closed and (mark.line.says is not Says.FAIL or mark.line.tool in PIECEWISE):
            chunks.append([])
        chunks[-1].append(mark)
    return chunks
