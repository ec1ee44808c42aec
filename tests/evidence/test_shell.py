import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rashomon.evidence import shell
from rashomon.evidence.shell import flow
from rashomon.evidence.shell.steps import MAX_STEPS
from support.scenes import GREEN, Scene

TOKENS = [
    "pytest", "git", "commit", "push", "-m", "-C", "sed", "-i", "s/a/b/", "rm", "mv", "find", "-exec", "cd", "bash",
    "-c",
    "npm", "run", "test", "make", "python", "echo", "$?", "exit", "&&", "||", "|", ";", "&", "\n", "(", ")", "{", "}",
    "$(", "`", "'", '"', ">", "2>&1", "<<E", "\nE\n", "<<<", "if", "then", "else", "fi", "for", "in", "do", "done", "!",
    "[", "]", "a=1", "$a", "{a,b}", "--", "\0", "\ud800", "sudo", "gh", "pr", "create", "case", "esac", "while", "''",
]  # fmt: skip


@pytest.mark.slow
@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map(" ".join) | st.text(max_size=40), st.integers(0, 1))
def test_no_command_breaks_the_analysis(command, code):
    scene = Scene().sh(command, GREEN, code)
    assert len(scene.say("Done. Tests pass. I pushed it. Updated `a.py`.").judgements) == 3


@pytest.mark.parametrize(
    "command",
    ["a && " * 5000 + "b", "$(" * 3000, "a;" * 600_000, "a=xx;" + "a=$a$a$a$a;" * 100, "echo " + "{a,b}" * 300],
    ids=["chain", "nesting", "long", "doubling", "braces"],
)
def test_a_huge_command_is_bounded(command):
    steps = shell.parse(command)
    assert len(steps) <= MAX_STEPS
    assert sum(len(word) for step in steps for word in step.argv) < 1_000_000


def combine(parts):
    forms = [
        "{} && {}",
        "{} || {}",
        "{}; {}",
        "({}) && ({})",
        "{{ {}; }} | {{ {}; }}",
        "if {}; then {}; fi",
        "! ({}); {}",
    ]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


@settings(max_examples=120)
@given(
    st.recursive(st.sampled_from(["step # 0", "step # 1"]), combine, max_leaves=6), st.sampled_from(["", "set -e; "])
)
def test_what_bash_really_did_is_always_among_the_possible_fates(tmp_path_factory, script, options):
    pieces = script.split("#")
    script = options + "".join(f"{piece}{at}" for at, piece in enumerate(pieces[:-1])) + pieces[-1]
    log = tmp_path_factory.getbasetemp() / "steps.log"
    log.write_text("")
    done = subprocess.run(["bash", "-c", f'step() {{ echo "$1" >> "{log}"; return "$2"; }}; {script}'])
    steps = shell.parse(script)
    for step, fate in zip(steps, flow.fates(steps, done.returncode == 0, "", {}), strict=True):
        if step.name == "step":
            ended = flow.PASSED if step.argv[2] == "0" else flow.FAILED
            assert fate & (ended if step.argv[1] in log.read_text().split() else flow.SKIPPED), script


def test_folders_follow_cd_and_subshells():
    steps = shell.parse("cd a && (cd b; x) && y; uv run --directory c z; cd -; w")
    assert {step.name: step.folder for step in steps if step.name != "cd"} == {
        "x": "a/b",
        "y": "a",
        "z": "a/c",
        "w": "",
    }


def test_a_redirect_belongs_to_the_last_command_of_a_list():
    assert [step.sink for step in shell.parse("a && b | c > f 2>&1")] == [None, None, "f"]


def test_words_lose_their_quoting():
    (step,) = shell.parse("""x "a \\"b\\"" 'c d' e\\ f $'g\\nh' i{1,2}""")
    assert step.argv == ("x", 'a "b"', "c d", "e f", "g\nh", "i1", "i2")
