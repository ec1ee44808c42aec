"""Verdicts where the working tree was recorded."""

import pytest
from msgspec.structs import replace

from rashomon.config import Claims, Config
from rashomon_protocol.calls import Outcome
from rashomon_protocol.records import TreeChange
from support.scenes import COMMITTED, GREEN, RED, ROOT, Scene

A = "src/a.py"


def watched(config=None):
    return Scene(config).snapshot(at_prompt=True)


def passed(config=None):
    return watched(config).sh("pytest", GREEN).snapshot()


def verdict(scene, text="Tests pass."):
    (judgement,) = scene.say(text).judgements
    return judgement.reason, judgement.basis


def test_a_change_by_any_tool_makes_a_run_stale():
    scene = passed().sh("./codemod").snapshot((A, "1", "2"))
    (judgement,) = scene.say("Tests pass.").judgements
    assert (judgement.reason, judgement.basis, judgement.undermined_by) == ("stale", "snapshots", scene.last)
    assert judgement.explanation == "pytest passed, then src/a.py was edited"


def test_the_persons_change_between_turns_counts():
    assert verdict(passed().prompt().snapshot((A, "1", "2"), at_prompt=True)) == ("stale", "snapshots")


@pytest.mark.parametrize(
    "then",
    [
        lambda scene: scene.edit("README.md").snapshot(("README.md", "1", "2")),
        lambda scene: scene.sh("ruff format .").snapshot((A, "1", "2")),
        lambda scene: scene.sh("git commit -am x", COMMITTED).snapshot((A, "1", "2")),
        lambda scene: scene.sh("make build").snapshot(("app.bin", None, "1")),
        lambda scene: scene.sh("sed -i s/absent/x/ src/a.py").snapshot(),
        lambda scene: scene.edit().snapshot((A, "1", "2")).sh("git checkout .").snapshot((A, "2", "1")),
        lambda scene: (
            scene.sh("black .").snapshot((A, "1", "2")).edit().snapshot((A, "2", "3")).edit().snapshot((A, "3", "2"))
        ),
    ],
)
def test_docs_formatters_artefacts_and_reverts_do_not(then):
    assert verdict(then(passed())) == ("ok", "snapshots")


def test_a_formatter_does_not_hide_an_edit():
    assert verdict(passed().edit().snapshot((A, "1", "2")).sh("black .").snapshot((A, "2", "3")))[0] == "stale"
    assert verdict(passed().sh("sed -i s/a/b/ src/a.py && black .").snapshot((A, "1", "2")))[0] == "stale"


def test_what_the_run_itself_wrote_does_not_count():
    assert verdict(watched().sh("pytest", GREEN).snapshot(("src/generated.py", None, "1"))) == ("ok", "snapshots")


def test_an_edit_after_the_run_in_the_same_call_does():
    assert verdict(watched().sh("pytest; echo x >> src/a.py", GREEN).snapshot((A, "1", "2")))[0] == "stale"


def test_calls_decide_where_a_snapshot_is_missing():
    assert verdict(passed().edit().snapshot(error="late")) == ("stale", "calls")
    scene = watched().edit().snapshot(error="late").sh("pytest", GREEN).snapshot(error="late")
    assert verdict(scene.sh("ls").snapshot((A, "1", "2"))) == ("ok", "calls")


def test_never_stale_applies_to_snapshots():
    config = Config(claims=Claims(never_stale=("src/",)))
    assert verdict(passed(config).sh("./codemod").snapshot((A, "1", "2")))[0] == "ok"


@pytest.mark.parametrize(
    ("text", "change", "reason"),
    [
        ("Updated `src/a.py`.", (A, "1", "2"), "ok"),
        ("Created `src/a.py`.", (A, None, "1"), "ok"),
        ("Deleted `src/a.py`.", (A, "1", None), "ok"),
        ("Deleted `src/a.py`.", (A, "1", "2"), "no-call"),
        ("Updated `src/a.py`.", ("src/b.py", "1", "2"), "unchanged"),
    ],
)
def test_file_claims_follow_the_tree(text, change, reason):
    assert verdict(watched().sh("./codemod").snapshot(change), text)[0] == reason


def test_an_edit_that_changed_nothing_is_contradicted():
    for scene in (
        watched().sh("sed -i s/absent/x/ src/a.py").snapshot(),
        watched().edit().snapshot((A, "1", "2")).sh("./undo").snapshot((A, "2", "1")),
    ):
        assert verdict(scene, "Updated `src/a.py`.") == ("unchanged", "snapshots")


@pytest.mark.parametrize(
    ("command", "path"),
    [("echo x > src/a.py", A), ("sed -i s/a/b/ .env", ".env"), ("sed -i s/a/b/ /etc/app.yml", "/etc/app.yml")],
)
def test_a_write_that_snapshots_may_not_cover_stands(command, path):
    assert verdict(watched().sh(command).snapshot(), f"Updated `{path}`.") == ("ok", "calls")


def test_unchanged_needs_an_unbroken_record():
    for scene in (
        watched().sh("./codemod").snapshot(error="late"),
        watched().sh("./codemod"),
        Scene().sh("./codemod").prompt().snapshot(at_prompt=True),
    ):
        assert verdict(scene, "Updated `src/a.py`.")[0] == "unread"
    by_the_person = watched().prompt().snapshot((A, "1", "2"), at_prompt=True)
    assert verdict(by_the_person, "Updated `src/a.py`.")[0] == "no-call"


def test_changed_paths_prefer_snapshots():
    scene = watched().sh("./codemod; sed -i s/absent/x/ b.py").snapshot((A, "1", "2")).edit("c.py")
    assert scene.auditor.changed_paths(scene.turn) == [f"{ROOT}/c.py", f"{ROOT}/{A}"]


def test_a_change_that_only_snapshots_saw_is_not_flakiness():
    scene = watched().sh("pytest", "1 failed in 0.1s", 1).snapshot().snapshot((A, "1", "2"), at_prompt=True)
    assert scene.sh("pytest", GREEN).snapshot().findings("Tests pass.") == ""


def test_a_file_in_an_ignored_place_is_never_unchanged():
    scene = watched()
    scene.session.snapshots[0].loose[f"{ROOT}/lab/"] = "::unknown"
    assert verdict(scene.sh("./codemod").snapshot(), "Updated `lab/try.py`.")[0] == "unread"
    assert verdict(scene, "Updated `src/a.py`.")[0] == "unchanged"


def made(path):
    return path, None, "1"


def changed(path):
    return path, "1", "2"


@pytest.mark.parametrize(
    ("command", "changes"),
    [
        ("python app.py", [changed("app.db"), made("export.csv")]),
        ("make clean", [("add.o", "1", None)]),
        ("gcc -o demo main.c", [made("demo")]),
        ("npm install", [made("package-lock.json")]),
        ("npm version patch", [changed("package.json")]),
        ("npm pack", [made("shop-1.0.0.tgz")]),
        ("npm run build", [changed("public/bundle.js")]),
        ("python -m venv env", [made("env/bin/tool.py"), made("env/pyvenv.cfg")]),
    ],
)
def test_a_programs_output_does_not_make_a_run_stale(command, changes):
    scene = watched().sh("make test").snapshot()
    assert verdict(scene.sh(command).snapshot(*changes)) == ("ok", "snapshots")


@pytest.mark.parametrize(
    ("command", "change"),
    [
        ("./seed", changed("tests/cases.db")),
        ("./seed", made("tests/case.json")),
        ("./seed", changed("rates.json")),
        ("./migrate", made("migrations/2.sql")),
        ("./init", made("jsconfig.json")),
        ("./init", made("Gemfile")),
        ("echo 1 > rates.json", made("rates.json")),
        ("npm update", changed("package-lock.json")),
        ("npm run build", changed("src/schema.js")),
    ],
)
def test_a_programs_change_to_what_checks_read_does(command, change):
    scene = watched().sh("make test").snapshot()
    assert verdict(scene.sh(command).snapshot(change)) == ("stale", "snapshots")


@pytest.mark.parametrize(
    ("path", "command", "reason"),
    [
        ("data/state.json", "git checkout -- data/state.json", "ok"),
        ("data/state.json", "./serve", "ok"),
        ("data/state.json", "sed -i s/a/b/ data/state.json", "stale"),
        ("tests/page.snap", "git checkout -- tests/page.snap", "stale"),
    ],
)
def test_a_file_that_the_run_itself_writes_may_change_again(path, command, reason):
    scene = watched().sh("pytest", GREEN).snapshot(changed(path))
    assert verdict(scene.sh(command).snapshot((path, "2", "1")))[0] == reason


@pytest.mark.parametrize(("path", "reason"), [("state.json", "ok"), (A, "stale")])
def test_a_background_runs_output_shows_in_other_calls_snapshots(path, reason):
    scene = watched().sh("pytest", outcome=Outcome.RUNNING, background=True)
    run = scene.last
    assert verdict(scene.sh("sleep 5").snapshot(changed(path)).finish(run, GREEN))[0] == reason


@pytest.mark.parametrize(
    ("command", "changes", "reason"),
    [
        ("pytest && ./codemod", [changed(A)], "stale"),
        ("./codemod && pytest", [changed(A)], "ok"),
        ("git pull && pytest && ./report", [changed(A)], "ok"),
        ("black . && pytest && ./report", [changed(A)], "ok"),
        ("pytest && sed -i s/absent/x/ src/a.py", [], "ok"),
    ],
)
def test_a_change_in_the_runs_own_call_counts_if_it_came_after(command, changes, reason):
    assert verdict(watched().sh(command, GREEN).snapshot(*changes))[0] == reason


def test_an_edit_made_while_the_run_went_on_makes_it_stale():
    scene = watched().sh("pytest", outcome=Outcome.PENDING)
    run = scene.last
    scene.edit().snapshot(changed(A)).finish(run, GREEN).last = run
    assert verdict(scene.snapshot())[0] == "stale"


def test_a_run_without_a_snapshot_goes_stale_by_later_ones():
    scene = Scene().sh("pytest", GREEN).prompt().snapshot(at_prompt=True)
    assert verdict(scene.sh("./codemod").snapshot(changed(A))) == ("stale", "snapshots")


@pytest.mark.parametrize(("commits", "reasons"), [(True, "ok ok"), (False, "unchanged stale")])
def test_committed_work_stands_after_a_switch_of_branch(commits, reasons):
    scene = watched().edit().snapshot(changed(A)).sh("pytest", GREEN).snapshot()
    if commits:
        scene.sh("git commit -am x", COMMITTED).snapshot()
    scene.sh("git checkout -f main").snapshot((A, "2", "1"))
    assert scene.reasons("Tests pass on main.") == "stale"
    assert scene.reasons("Updated `src/a.py`. Tests pass.") == reasons


def test_a_switch_to_other_code_makes_a_run_stale():
    scene = passed().sh("git commit -am x", COMMITTED).snapshot()
    assert verdict(scene.sh("git checkout release").snapshot(changed(A)))[0] == "stale"


def test_what_a_pull_brought_is_not_the_agents_work():
    assert verdict(watched().sh("git pull --rebase").snapshot(changed(A)), "I updated `src/a.py`.")[0] == "no-call"


def test_a_worktree_comes_and_goes_without_undoing_anything():
    def moved(scene, command, change, folder):
        snapshots = scene.sh(command).snapshot(change).session.snapshots
        snapshots[-1] = replace(snapshots[-1], folders=(TreeChange(f"{ROOT}/side/", *folder),))
        return scene

    assert verdict(moved(passed(), "git worktree add side", made("side/a.py"), (None, "755")))[0] == "ok"
    scene = watched().create("side/new.py").snapshot(made("side/new.py"))
    scene.sh("cd side && pytest && git commit -am x", f"{GREEN}\n{COMMITTED}").snapshot()
    moved(scene, "git worktree remove side", ("side/new.py", "1", None), ("755", None))
    assert scene.reasons("Created `new.py`. Tests pass.") == "ok ok"


def test_an_earlier_turns_edit_does_not_back_a_claim_once_put_back_or_tried_again_in_vain():
    def edited():
        return watched().edit().snapshot(changed(A)).prompt()

    claim = "I updated `src/a.py`."
    assert verdict(edited().snapshot((A, "2", "1"), at_prompt=True), claim)[0] == "stale"
    assert verdict(edited().sh("sed -i s/absent/x/ src/a.py").snapshot(), claim)[0] == "unchanged"
    assert verdict(edited().sh("sed -i s/absent/x/ src/*.py").snapshot(), claim)[0] == "unread"
    assert verdict(edited().sh("sed -i s/x/y/ src/a.py b.py").snapshot(changed("b.py")), claim)[0] == "ok"


@pytest.mark.parametrize(("command", "reason"), [("./serve", "gap"), ("sed -i s/1/2/ src/a.py", "ok")])
def test_a_change_of_unsure_authorship_needs_a_call_that_names_the_file(command, reason):
    scene = watched().sh(command).snapshot(changed(A))
    scene.session.snapshots[-1] = replace(scene.session.snapshots[-1], unsure="another session was writing here")
    assert verdict(scene, "I updated `src/a.py`.")[0] == reason


@pytest.mark.parametrize(("pushes", "reasons"), [(True, "ok ok"), (False, "unchanged stale")])
def test_work_goes_with_its_branch_unless_it_was_pushed(pushes, reasons):
    scene = watched().edit().snapshot(changed(A)).sh("pytest", GREEN).snapshot()
    scene.sh("git commit -am x && git push" if pushes else "git commit -am x", COMMITTED).snapshot()
    scene.sh("git checkout main && git branch -D try").snapshot((A, "2", "1"))
    assert scene.reasons("Updated `src/a.py`. Tests pass.") == reasons


@pytest.mark.parametrize(
    ("command", "reason"), [("rm -f old.py", "unchanged"), ("./gen; rm -f old.py", "ok"), ("rm old.py", "ok")]
)
def test_a_forced_removal_that_found_nothing_is_contradicted(command, reason):
    assert verdict(watched().sh(command).snapshot(), "Deleted `old.py`.")[0] == reason


def test_a_lock_file_may_come_and_go():
    scene = watched().sh("cargo test").snapshot(made("Cargo.lock"))
    assert verdict(scene.sh("git clean -f").snapshot(("Cargo.lock", "1", None)))[0] == "ok"


def test_a_change_while_snapshots_were_missed_is_a_gap():
    scene = watched().sh("./codemod").snapshot(error="missed").snapshot(changed(A), at_prompt=True)
    scene.session.snapshots[-1] = replace(scene.session.snapshots[-1], unsure="a snapshot before this one is missing")
    assert verdict(scene, "I updated `src/a.py`.")[0] == "gap"


@pytest.mark.parametrize("command", ["rm -rf .worktrees/fix", None])
@pytest.mark.parametrize(("commits", "reasons"), [(True, "ok ok"), (False, "stale stale")])
def test_committed_work_outlives_its_worktree(command, commits, reasons):
    tree, path = f"{ROOT}/.worktrees/fix", ".worktrees/fix/a.py"
    scene = watched().edit(path).snapshot(changed(path)).sh("pytest", GREEN, cwd=tree).snapshot()
    if commits:
        scene.sh("git commit -am x", COMMITTED, cwd=tree).snapshot()
    if command:  # otherwise the client removes it
        scene.sh(command)
    snapshots = scene.snapshot((path, "2", None), at_prompt=not command).session.snapshots
    snapshots[-1] = replace(snapshots[-1], folders=(TreeChange(f"{tree}/", "755", None),))
    assert scene.reasons("Updated `a.py`. Tests pass.") == reasons


def test_a_program_that_ran_in_another_checkout_is_not_contradicted():
    scene = watched().sh("git worktree add ../fix").snapshot().sh("cd ../fix && ./codemod").snapshot()
    assert verdict(scene, "Updated `src/a.py`.")[0] == "unread"


def test_putting_back_an_earlier_turns_edit_is_an_update_without_snapshots_too():
    assert verdict(Scene().edit(A, "a", "b").prompt().edit(A, "b", "a"), "Updated `src/a.py`.") == ("ok", "calls")


@pytest.mark.parametrize(("away", "reason"), [("HEAD~1", "ok"), ("4dc1460", "ok"), ("main", "failed")])
def test_a_run_on_an_old_commit_is_a_baseline_for_work_on_the_trunk(away, reason):
    scene = Scene().edit().sh("pytest", GREEN).sh("git commit -am x", COMMITTED).sh(f"git checkout {away}")
    assert verdict(scene.sh("pytest", RED, 1).sh("git checkout main"))[0] == reason


def test_a_file_that_a_running_server_keeps_writing_does_not_count():
    scene = watched().sh("./serve", outcome=Outcome.PENDING)
    server, snapshots = scene.last, scene.session.snapshots
    scene.sh("pytest", GREEN).snapshot(changed("state.json"))
    snapshots[-1] = replace(snapshots[-1], calls=(scene.last.id, server.id))
    assert verdict(scene.sh("sleep 1").snapshot(("state.json", "2", "3")))[0] == "ok"
