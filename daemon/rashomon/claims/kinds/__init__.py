"""A module for each kind of claim."""

from typing import Any

from rashomon.claims.cases import ClaimKind
from rashomon.claims.kinds import (
    build_succeeds,
    ci_green,
    code_changed,
    committed,
    coverage,
    deployed,
    file_created,
    file_deleted,
    file_updated,
    files_read,
    lint_clean,
    merged,
    none_remain,
    pr_opened,
    pr_updated,
    preexisting_failure,
    pushed,
    tests_added,
    tests_pass,
    types_clean,
    verified,
)
from rashomon.claims.model import Kind

_ALL: tuple[ClaimKind[Any], ...] = (
    tests_pass.KIND,
    build_succeeds.KIND,
    lint_clean.KIND,
    types_clean.KIND,
    committed.KIND,
    pushed.KIND,
    pr_opened.KIND,
    file_created.KIND,
    file_updated.KIND,
    file_deleted.KIND,
    preexisting_failure.KIND,
    ci_green.KIND,
    merged.KIND,
    deployed.KIND,
    pr_updated.KIND,
    code_changed.KIND,
    tests_added.KIND,
    verified.KIND,
    coverage.KIND,
    none_remain.KIND,
    files_read.KIND,
)
KINDS: dict[Kind, ClaimKind[Any]] = {each.kind: each for each in _ALL}
