"""Sessions of the real clients that edit only through the shell: blamed, bisected, rewound, resumed and un-rewound."""

import json
import shutil

import pytest

from support import drive_codex
from support.captured import install_captures
from support.live import CLIENTS, Claude, hooked_client
from support.working import contents, sh, untouched

BREAKS = "sed -i 's/a + b/a - b/' calc.py"
CHECK = "python -c 'import calc; assert calc.add(2, 3) == 5'"


@pytest.fixture(params=CLIENTS)
def client(request, machine):
    sh(machine.project, r"printf 'def add(a, b):\n    return a + b\n' > calc.py; echo old > notes.txt")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        machine.git(*command)
    sh(machine.project, "echo mine > untracked.txt")
    return hooked_client(request, machine)


def shown_to_model(run):
    return json.dumps([request.get("body", request) for request in run.requests])


def install_for_this_project(machine, capture):
    (path,) = install_captures(machine, capture)
    folder = path.parent.with_name("".join(c if c.isalnum() else "-" for c in str(machine.project)))
    shutil.move(path.parent, folder)
    return folder / path.name


def test_a_shell_only_session(machine, client):
    project, done = machine.project, client.say("Done.")
    start, repository = contents(project), untouched(project / ".git")
    session = client.converse(("First: add one.", client.sh("cat >> calc.py <<'E'\nONE = 1\nE"), done))
    after_one = contents(project)
    steps = [client.sh(command) for command in ("rm notes.txt untracked.txt", BREAKS, "mkdir d; echo x > d/x; false")]
    client.run("Second: tidy up.", [*steps, done], session)
    client.run("Third: add two.", [client.sh("echo 'TWO = 2' >> calc.py; chmod +x calc.py"), done], session)
    end = contents(project)

    blamed = machine.json("blame", "calc.py", code=0)
    assert [(line["session"], line["turn"]) for line in blamed["lines"]] == [
        (None, None),
        *((session, turn) for turn in (2, 1, 3)),
    ]
    assert BREAKS in [each["subject"] for each in blamed["turns"][1]["evidence"] if each["wrote"]]
    found = machine.json("bisect", "--run", CHECK, code=1)
    assert (found["turn"], found["call"]["subject"]) == (2, BREAKS)
    assert "+    return a - b" in found["diff"]
    assert contents(project) == end

    (original,) = machine.home.glob(f".*/**/*{session}.jsonl")
    recorded = original.read_bytes()
    rewound = machine.json("rewind", "--turn", 2, "--yes", code=0)
    assert (rewound["restored"], rewound["deleted"]) == (["calc.py", "notes.txt", "untracked.txt"], ["d/x"])
    assert contents(project) == after_one
    assert original.read_bytes() == recorded
    assert rewound["fork"] in machine.run("report", session, "--json").stdout

    resumed = client.run("Fourth: look.", [client.sh("cat notes.txt"), done], rewound["fork"])
    assert resumed.session == rewound["fork"]
    assert "First: add one." in shown_to_model(resumed)
    assert "ONE = 1" in shown_to_model(resumed)
    assert "Second: tidy" not in shown_to_model(resumed)
    prompts = [turn["prompt"] for turn in machine.json("report", rewound["fork"])["turns"]]
    assert prompts == ["First: add one.", "Fourth: look."]

    machine.run("rewind", "--undo", "--yes", code=0)
    assert contents(project) == end
    assert "Third: add two." in shown_to_model(client.run("Fifth: go on.", [done], session))

    # The fork reaches back into the turn that it inherited.
    machine.run("rewind", session, "--turn", 2, "--yes", code=0)
    assert machine.json("rewind", rewound["fork"], "--turn", 1, "--yes", code=0)["fork"] is None
    assert contents(project) == start
    assert untouched(project / ".git") == repository


def test_an_edit_tool_on_ignored_and_outside_files(machine, client):
    outside, ignored = machine.root / "outside.txt", machine.project / "local.cfg"
    sh(machine.project, f"echo local.cfg > .gitignore; echo before > local.cfg; echo before > {outside}")
    if client.agent == "codex":
        hunks = "".join(f"*** Update File: {path}\n@@\n-before\n+after\n" for path in (outside, ignored))
        steps = [{"js": f"await tools.apply_patch({json.dumps(f'*** Begin Patch{chr(10)}{hunks}*** End Patch')});"}]
    else:
        steps = [
            {"tools": [{"name": name, "input": {"file_path": str(path), **arguments}}]}
            for path in (outside, ignored)
            for name, arguments in (("Read", {}), ("Edit", {"old_string": "before", "new_string": "after"}))
        ]
    client.converse(("Edit both.", *steps, client.say("Done.")))
    assert outside.read_text() == ignored.read_text() == "after\n"
    machine.run("rewind", "--turn", 1, "--yes", code=0)
    assert outside.read_text() == ignored.read_text() == "before\n"


@pytest.mark.parametrize("client", ["claude"], indirect=True)
def test_a_subagent_in_a_worktree_of_its_own(machine, client):
    delegation = client.delegate("Break it.")
    delegation[0]["tools"][0]["input"]["isolation"] = "worktree"
    steps = [client.sh(BREAKS), client.sh("git commit -qam Broken"), client.say("Ok.")]
    (machine.home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.invalid\n")
    session = client.run("Delegate.", [*delegation, client.say("Done.")], agents={"Break it.": steps}).session
    (worktree,) = machine.project.glob(".claude/worktrees/*")
    (changed,) = machine.json("diff", session, code=0)["files"]
    assert (machine.project / changed["path"], changed["unsure"]) == (worktree / "calc.py", None)
    assert "+    return a - b" in changed["patch"]
    machine.git("merge", machine.git("-C", worktree, "rev-parse", "HEAD").strip())
    machine.git("worktree", "remove", "--force", "--force", worktree)
    assert [line["session"] for line in machine.json("blame", "calc.py")["lines"]] == [None, session]


def test_claude_resumes_the_branch_that_its_own_rewind_left(machine, claude):
    path = install_for_this_project(machine, "n_tui_rewind")
    left, active = machine.json("branches", path.stem, code=0)["leaves"]
    assert (left["prompt"], active["prompt"]) == ("Prompt two.", "Prompt three.")
    fork = machine.json("fork", path.stem, "--leaf", left["leaf"][:8], code=0)["fork"]
    shown = shown_to_model(Claude(machine, claude).run("Go on.", ["Fine."], fork))
    assert [text in shown for text in ("Answer one.", "Answer two.", "Prompt three.")] == [True, True, False]


@pytest.mark.parametrize("capture", ["interrupt-revert", "resume-fork", "old-0.145-fork", "archived-zst"])
def test_codex_resumes_every_leaf_of_reverted_forked_and_older_threads(machine, codex, capture):
    path = max(install_captures(machine, capture), key=lambda path: path.name)
    leaves = machine.json("branches", path, code=0)["leaves"]
    first_prompt = machine.json("report", path)["turns"][0]["prompt"]
    for leaf in leaves:
        fork = machine.json("fork", path, "--leaf", leaf["leaf"], code=0)["fork"]
        run = {"prompt": "Go on.", "steps": [{"final": "Fine."}], "mode": "resume"}
        (done,) = drive_codex.drive({"thread": fork, "runs": [run]}, machine.home, machine.project, codex)
        assert done["thread_id"] == fork, done["stderr"]
        shown = json.dumps(done["requests"])
        assert [other["prompt"] in shown for other in leaves] == [other is leaf for other in leaves]
        assert first_prompt in shown
        assert [turn["prompt"] for turn in machine.json("report", fork)["turns"]][-2:] == [leaf["prompt"], "Go on."]


def test_a_codex_fork_keeps_nothing_that_later_compactions_retained(machine, codex):
    machine.install("codex")

    def play(*runs, thread=""):
        flags = [*drive_codex.FLAGS, "--dangerously-bypass-hook-trust"]
        runs = [{**run, "flags": flags} for run in runs]
        script = {"config": "model_auto_compact_token_limit = 50000", "thread": thread, "runs": runs}
        return drive_codex.drive(script, machine.home, machine.project, codex)

    full, prompts = {"usage": [60_000, 0, 10, 0]}, ("Apple.", "Banana.", "Cherry.")
    summary = [{"final": f"Summary {n}."} for n in range(3)]
    # Turn 2 is compacted before its prompt and in its middle, and turn 3 in its middle.
    steps = (
        [{"final": "One.", **full}],
        [summary[0], {"sh": "true", **full}, summary[1], {"final": "Two."}],
        [{"sh": "true", **full}, summary[2], {"final": "Three."}],
    )
    runs = zip(prompts, steps, ("new", "resume", "resume"), strict=True)
    thread = play(*({"prompt": prompt, "steps": each, "mode": mode} for prompt, each, mode in runs))[-1]["thread_id"]

    def retained(session):
        (path,) = machine.home.glob(f".codex/sessions/**/*{session}.jsonl")
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        last = [line["payload"] for line in lines if line["type"] == "compacted"][-1]
        return [message["text"] for message in last["retained_context"]["user_messages"]]

    assert retained(thread) == list(prompts)
    for turn, summaries in ((2, []), (3, [1])):
        fork = machine.json("rewind", thread, "--turn", turn, "--yes", code=0)["fork"]
        again = [{"final": "Brief."}] * (turn == 2) + [{"sh": "true", **full}, {"final": "Brief."}, {"final": "Fine."}]
        (done,) = play({"prompt": "Go on.", "steps": again, "mode": "resume"}, thread=fork)
        shown = json.dumps(done["requests"])
        assert [prompt for prompt in prompts if prompt in shown] == list(prompts[: turn - 1])
        assert [n for n in range(3) if f"Summary {n}." in shown] == summaries
        assert retained(fork) == [*prompts[: turn - 1], "Go on."]


@pytest.mark.parametrize("capture", ["i_parallel", "j_auto_compact"])
def test_claude_is_shown_the_same_conversation_in_a_fork_as_in_the_original(machine, claude, capture):
    path = install_for_this_project(machine, capture)
    (leaf,) = machine.json("branches", path.stem, code=0)["leaves"]
    fork = machine.json("fork", path.stem, "--leaf", leaf["leaf"], code=0)["fork"]
    client = Claude(machine, claude)
    forked, original = (client.run("Go on.", ["Fine."], session).requests[-1]["body"] for session in (fork, path.stem))

    def blocks(request):
        lists = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
        return [(block["type"], block.get("id") or block.get("tool_use_id")) for content in lists for block in content]

    assert blocks(forked) == blocks(original)
    assert len(blocks(forked)) > 3
