"""How a check ended when neither its exit code nor a summary of its own tells."""

import re

from rashomon.evidence import quotes, stages
from rashomon.evidence.facts import Intent, Job, Run, State
from rashomon.evidence.shell.flow import PASSED, SKIPPED
from rashomon.evidence.signs import ERRORS, NOISE, TROUBLE
from rashomon.evidence.step_record import StepRecord
from rashomon.evidence.toolchains import IDLE, MUTE, TOOLCHAIN_OF, UNSTARTED, jvm
from rashomon.patterns import compiled

_COLLECTED = r"(?m)^(?:collecting \.\.\. )?collected \d+ items?"
_COMPILER_WARNING = r"(?m)^\S{1,300}: (?:warning|note)\b.*"
_LOCATED = r"(?m)^\S{1,300}:\d+:\d+: (?!warning|note).+"


def read(record: StepRecord, intent: Intent) -> Run:
    if not record.fate & PASSED and record.only_suspect:
        return record.run(intent, State.FAILED, detail=record.complaint())
    if record.ending.tests_failed and intent.job is Job.TESTS and _is_only_test_run(record):
        return record.run(intent, State.FAILED, detail=record.complaint())
    if record.fate & SKIPPED or not record.heard:
        return record.run(intent, State.UNREAD)
    if record.checks_alone and (count := record.view.counted_failures(record.step)):
        return record.run(intent, State.FAILED, detail=f"grep counted {count} lines of failure")
    if record.checks_alone and len(record.output) < 2000 and never_began(record):
        return record.run(intent, State.FAILED, detail=record.complaint(), unstarted=True)
    if (start := _error(record, intent)) is not None:
        return record.run(intent, State.FAILED, detail=quotes.line_at(record.output, start))
    return record.run(intent, State.PASSED if is_pass(record, intent) else State.UNREAD)


def _is_only_test_run(record: StepRecord) -> bool:
    return sum(any(each.job is Job.TESTS for each in part.purpose.intents) for part in record.view.parts) == 1


def never_began(record: StepRecord) -> bool:
    """Whether the output says so, in a line that names no other step."""
    output = record.output if record.heard else record.ending.output
    present = [words for words in UNSTARTED if words in output]
    if not present:
        return False
    others = {part.step.name for part in record.view.neighbours(record.at)} - {record.step.name}
    others |= {word for part in record.view.neighbours(record.at) for word in part.step.argv[1:] if "*" in word}
    lines = (line for line in output.splitlines() if any(w in line for w in present))
    return any(others.isdisjoint(re.split(r":? ", line)) for line in lines)


def _error(record: StepRecord, intent: Intent) -> int | None:
    """Where a compiler or a linter that has no line of its own reports an error."""
    output = record.output
    if intent.job is Job.TESTS or not record.speaks_alone or record.ending.succeeded is None:
        return None
    end = max(len(output) - 4000, 0)
    if (found := re.search(ERRORS, output[end:])) and "fixed" not in output[end + found.start() :][:200].lower():
        return end + found.start()
    if forbids_warnings(record) and record.warnings():
        return max(output.rfind("\n", 0, output.find("arning")) + 1, 0)
    found = re.search(_LOCATED, output) if intent.tool and record.view.shows_errors(record.at) else None
    return found.start() if found else None


def forbids_warnings(record: StepRecord) -> bool:
    return not record.part.options.stricter.isdisjoint(("--deny-warnings", "--max-warnings 0", "--max-warnings=0"))


def is_pass(record: StepRecord, intent: Intent) -> bool:
    """Linters and compilers say nothing when all is well. Test runners say something, unless told not to."""
    if not record.heard or record.ending.succeeded is None:
        return False
    hushed = jvm.is_hushed(record.step.argv, record.step.name)
    if intent.job is Job.TESTS and not hushed:
        return shows_only_trouble(record, intent.tool) and not _has_trouble(record, intent)
    if not record.view.shows_errors(record.at) or _has_trouble(record, intent):
        return False
    mute = intent.job is Job.BUILD or (bool(intent.tool or hushed) and not record.output)
    return (mute or not record.view.is_glimpse(record.step)) and not _breaks_silence(record, intent)


def shows_only_trouble(record: StepRecord, tool: str) -> bool:
    """As `go test ./... | grep -v ^ok` does."""
    chain = TOOLCHAIN_OF.get(tool)
    return bool(chain and chain.passing_line and record.view.keeps_only_trouble(record.at, chain.passing_line))


def _has_trouble(record: StepRecord, intent: Intent) -> bool:
    said = record.output
    if intent.job in (Job.BUILD, Job.TESTS) and ": warning" in said:
        said = re.sub(_COMPILER_WARNING, "", said)
    return bool(compiled(TROUBLE).search(said.replace("; 0 failed;", ""))) or never_began(record)


def _breaks_silence(record: StepRecord, intent: Intent) -> bool:
    """Whether a tool that passes without a word printed something, or one under a time limit was mid-sentence."""
    output = record.output.strip()
    spoke = output not in ("", "0") and not re.search(f"(?i){NOISE}", output)
    return record.view.ran_out_of_time(record.step) or (spoke and intent.tool in MUTE and record.speaks_alone)


def ran_nothing(record: StepRecord) -> bool:
    """A task that matched nothing or is only an `echo`, or a runner that quit before its summary."""
    output, step = record.output, record.step
    if record.hosts_hooks and not step.filters:
        return "(no files to check)" in output and "Passed" not in output
    if record.checks_alone and any(words in output[-2000:] for words in IDLE):
        return True
    if not record.heard or record.lost_lines or step.filters:
        return False
    if "--if-present" in step.argv and not output.strip():
        return {"-s", "--silent"}.isdisjoint(step.argv)  # npm names a script that it starts
    if "collected " in output and "[100%]" not in output and re.search(_COLLECTED, output):
        return True
    return record.checks_alone and record.part.purpose.composite and stages.only_prints(output)
