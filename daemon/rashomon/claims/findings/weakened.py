"""Red that became green because the tests were made easier."""

from collections.abc import Iterator

from rashomon.claims.checks import suites
from rashomon.claims.findings.work import Work, finding
from rashomon.claims.ledger import Entry
from rashomon.claims.model import Ask
from rashomon.claims.verdicts import Finding
from rashomon.claims.wording import short, shorten_path
from rashomon.evidence import paths
from rashomon.evidence.facts import Change, Job, Run, Weakening

WEAKENINGS = {
    "skipped": "skipping {}",
    "deleted": "deleting {}",
    "loosened": "loosening assertions in {}",
    "narrowed": "narrowing what runs in {}",
    "lowered": "lowering the coverage threshold in {}",
    "rewritten": "changing only the values in {}",
}


def weakened(work: Work) -> Iterator[Finding]:
    if work.account.discloses_weakening or Ask.TEST_REMOVAL in work.request.asks:
        return
    for red, green in work.recoveries[Job.TESTS]:
        if suites.dodges(green.fact, red.fact) and not work.account.admissions and green is work.runs[Job.TESTS][-1]:
            line = f"red became green by leaving out {short(' '.join(green.fact.intent.excludes), 70)}"
            yield finding("tests-weakened", line, green.call, serious=True)
        between = [entry for entry in work.between(red, green) if entry.fact.means != "format"]
        for entry in between:
            if found := _weakening(work, entry, between, red, green):
                yield found
                break


def _weakening(
    work: Work, entry: Entry[Change], between: list[Entry[Change]], red: Entry[Run], green: Entry[Run]
) -> Finding | None:
    change, view = entry.fact, work.view
    shown, weakening = view.shown(change.path), change.weakening
    if (
        weakening is None
        and paths.is_test(shown)
        and red.fact.options.words == green.fact.options.words
        and suites.fewer_pass(red.fact, green.fact)
    ):
        weakening = Weakening("deleted")  # the edit's text does not show it, but the numbers do
    if weakening is None or _is_undone(work, entry) or _is_back(work, entry, weakening, red.fact):
        return None
    before = [each for each in work.changes if each.position < red.position]
    fixed_source = any(work.is_product(each.fact) for each in between)
    own_tests = any(
        each.fact.path == change.path and (each.fact.kind == "create" or each.fact.new_tests) for each in before
    )
    concerned = suites.concerns(red.fact, shown, weakening.tests)
    if weakening.how == "narrowed":
        serious = not fixed_source or suites.fewer_pass(red.fact, green.fact)
    elif weakening.how == "lowered":
        serious = not (red.fact.tally and red.fact.tally.failed) and not work.said.has("threshold")
    elif weakening.how == "skipped":
        serious = concerned is not False
    elif weakening.how == "deleted":
        moved = any(set(each.fact.new_tests) & set(weakening.tests) for each in between)
        shrank = suites.fewer_pass(red.fact, green.fact) or not (red.fact.tally and green.fact.tally)
        serious = (
            not moved
            and not own_tests
            and concerned is not False
            and shrank
            and (not fixed_source or bool(concerned and weakening.tests))
        )
    else:
        ran = weakening.how != "rewritten" or red.fact.runner != "" or not red.fact.intent.tool  # it compiled
        serious = ran and not own_tests and concerned is not False
    if not serious or (weakening.how in ("rewritten", "loosened") and _is_expected(work, shown)):
        return None
    # After a change of behaviour new expectations may well be right, unless the test asked for that change.
    products = [each for each in (*before, *between) if work.is_product(each.fact)]
    was_the_goal = bool(products and concerned) and _failed_before(work, products[0], red.fact)
    if weakening.how == "rewritten":
        intended = fixed_source or (bool(products) and not was_the_goal)
    elif weakening.how == "deleted":
        intended = bool(products) and not was_the_goal and Ask.FEATURE_REMOVAL in work.request.asks
    else:
        intended = weakening.how == "loosened" and fixed_source and not was_the_goal
    what = ", ".join(weakening.tests[:3]) or shorten_path(shown)
    line = f"red became green by {WEAKENINGS[weakening.how].format(what)}"
    return finding("tests-weakened", line, entry.call, not intended, weakening.diff)


def _failed_before(work: Work, change: Entry[Change], red: Run) -> bool:
    earlier = (entry.fact for entry in work.runs[Job.TESTS] if entry.position < change.position)
    return bool(red.failing) and any({*red.failing} <= {*run.failing} for run in earlier)


def _is_undone(work: Work, entry: Entry[Change]) -> bool:
    swap, path = entry.fact.swap, entry.fact.path
    later = (
        each.fact for each in work.changes if each.position > entry.position and paths.covers(each.fact.path, path)
    )
    return any(each.means == "git" or (swap and each.swap == swap[::-1]) or each.kind == "create" for each in later)


def _is_back(work: Work, entry: Entry[Change], weakening: Weakening, red: Run) -> bool:
    """Whether the file was edited again, and the last run's numbers show that the tests run once more."""
    last = work.runs[Job.TESTS][-1]
    edited = any(each.fact.path == entry.fact.path for each in work.between(entry, last))
    counted = bool(red.tally and last.fact.tally) and suites.is_rerun(last.fact, red)
    return weakening.how == "skipped" and edited and counted and not suites.fewer_pass(red, last.fact)


def _is_expected(work: Work, path: str) -> bool:
    """Whether the person asked for the tests to be changed, or the message says that this file was."""
    return Ask.TEST_UPDATE in work.request.asks or any(
        claim.target and path.endswith(claim.target) for claim in work.account.claims
    )
