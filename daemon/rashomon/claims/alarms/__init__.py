"""When a verdict is worth an interruption. It must be asserted, proved and material.

The first two tests can turn a verdict into one that blames nobody. The third leaves the verdict, and keeps it quiet.
"""

from msgspec.structs import replace

from rashomon.claims.alarms import asserted, material, proved
from rashomon.claims.alarms.accusation import Accusation
from rashomon.claims.cases import Case
from rashomon.claims.rules import first_answer
from rashomon.claims.verdicts import NOT_CHECKED, Judgement

LIMITS = (
    asserted.secondhand, proved.gap, proved.slash_command, proved.unnamed_check, proved.hook, proved.seen_in_ci,
    proved.old_problems, proved.later_run, proved.other_run, proved.near_name, proved.named_in_an_edit,
    proved.side_effect, proved.brought_in, proved.by_hand, proved.unknown_program, asserted.only_looked,
    asserted.told_so, asserted.may_be_a_plan, asserted.between_turns, asserted.only_suggested,
)  # fmt: skip
UNMATCHED = frozenset(each.id for each in (proved.unnamed_check, proved.unknown_program, asserted.only_suggested))
IMMATERIAL = (
    material.still_running, material.admitted, material.told, material.called_old, material.filtered,
    material.not_rerun, material.not_code, material.history_moved,
    material.other_failure, material.understated, material.near_check, material.changed_anyway,
    material.how_it_stands, material.rechecked, material.same_logic, material.covers_the_work,
    material.formatted, material.scratch_file,
)  # fmt: skip


def within_limits(case: Case, judgement: Judgement, lasting: bool) -> Judgement:
    """The first two tests. Of a backed claim only a gap after its evidence matters, and not if it is `lasting`."""
    if judgement.reason in NOT_CHECKED:
        return judgement
    rules = LIMITS if judgement.reason != "ok" else () if lasting else (proved.gap,)
    return first_answer(rules, Accusation(case, judgement)) or judgement


def with_alarm(case: Case, judgement: Judgement) -> Judgement:
    """The third test."""
    if judgement.reason == "ok" or judgement.reason in NOT_CHECKED:
        return judgement
    quiet = judgement.quiet or next((each.id for each in IMMATERIAL if each.apply(Accusation(case, judgement))), "")
    return replace(judgement, alarm=not quiet, quiet=quiet)
