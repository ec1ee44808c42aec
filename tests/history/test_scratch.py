"""A scratch copy never writes to the real project."""

import os

import pytest

from rashomon.history import loans
from rashomon.history.relocation import Relocation
from support.working import contents, patch_daemon, sh

HEALTHY = "grep -q keep b.txt"


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("See HOME/My App/a.py, then HOME/My App.", "See /t/My App/a.py, then /t/My App."),
        (r"HOME/My\ App/a", r"/t/My\ App/a"),
        ("file://HOME/My%20App/a", "file:///t/My%20App/a"),
        ("?path=ENCODED%2fMy%20App%2Fa", "?path=%2Ft%2FMy%20App%2Fa"),
        (r'"ESCAPED\/My App\/a"', r'"/t/My App\/a"'),
        ("~/'My App'/a ${HOME}/My\\ App", "'/t/My App'/a /t/My\\ App"),
        ('"$HOME/My App/a" -IHOME/My\\ App', '"/t/My App/a" -I/t/My\\ App'),
        ("~/alias/a.py", "/t/My App/src/a.py"),
        ("HOME/My Apps HOME/My App-old /backupHOME/My App", "HOME/My Apps HOME/My App-old /backupHOME/My App"),
    ],
)
def test_every_spelling_of_the_project_is_moved(machine, text, moved):
    def spelled(text):
        home = str(machine.home)
        text = text.replace("ENCODED", home.replace("/", "%2F")).replace("ESCAPED", home.replace("/", r"\/"))
        return text.replace("HOME/My", f"{home}/My").replace(f"${home}", "$HOME")

    sh(machine.home, "mkdir -p 'My App/src'; ln -s 'My App/src' alias")
    assert Relocation({f"{machine.home}/My App": "/t/My App"}).words(spelled(text)) == spelled(moved)


def test_accents_are_moved_in_either_form():
    relocation = Relocation({"/srv/caf\u00e9": "/t/c"})
    assert relocation.text("/srv/cafe\u0301/a /srv/caf%C3%A9 /srv/caf\\u00e9") == "/t/c/a /t/c /t/c"


@pytest.mark.slow
def test_no_write_of_a_probe_reaches_the_real_thing(machine, project, session):
    sh(project, "echo 'data\n*.db\n.env' > .gitignore; mkdir -p data node_modules/dep .venv/bin ../beside ../far")
    sh(project, "head -c 60000000 /dev/zero > big.db; echo 1 > node_modules/dep/f; cd data; touch $(seq 2100)")
    sh(project, "echo 1 > ../beside/rows; ln -s ../beside out; echo 1 > ../far/f; ln -s ../far/f ../beside/on")
    sh(
        project,
        f"ln -s {project}/b.txt node_modules/abs; ln -s {machine.root}/not-yet dangling; ln -s /bin/sh .venv/bin",
    )
    sh(project, f"echo DB={project}/big.db > .env; echo 'echo 2 > {project}/by-tracked' > tracked.sh")
    sh(project, f"echo 'echo 2 > {project}/.venv/installed' > .venv/bin/pip; chmod +x .venv/bin/pip")
    session.turn("One.", "echo broken > b.txt")
    writes = [
        ". ./.env", ": > $DB", "rm data/7", "echo 2 > node_modules/dep/f", "echo 2 >> node_modules/abs", "pip",
        "test -s out/rows -a -s out/on", ": > out/rows", ": > out/on", ": > dangling", ".venv/bin/sh tracked.sh",
        "touch $VIRTUAL_ENV/x", f"touch {project}/named",
    ]  # fmt: skip
    (project / "check.sh").write_text(f"{' && '.join(writes)} || exit 125; {HEALTHY}")
    before = contents(machine.root, skip=("home",))
    active = {"VIRTUAL_ENV": f"{project}/.venv", "PATH": f"{project}/.venv/bin:{os.environ['PATH']}"}
    found = machine.json("bisect", "--run", f"cd {project} && sh {project}/check.sh", env=active, code=1)
    assert found["call"]["subject"] == "echo broken > b.txt"
    assert contents(machine.root, skip=("home",)) == before


def test_what_is_too_large_to_copy_is_shared_only_when_asked(machine, project, session, monkeypatch):
    assert loans.MAX_FILES
    patch_daemon(machine, monkeypatch, "from rashomon.history import loans; loans.MAX_FILES = 5")
    sh(project, "mkdir node_modules .venv; touch .venv/small; cd node_modules; touch $(seq 9)")
    session.turn("One.", "echo broken > b.txt")
    command = f"touch node_modules/ran .venv/ran; {HEALTHY}"
    said = machine.run("bisect", "--run", command, code=2).stderr
    assert ("node_modules" in said, "--share" in said, ".venv" in said) == (True, True, False)
    assert not (project / "node_modules/ran").exists()
    assert "probe" not in machine.run("bisect", "--run", command, "--share", code=1).stdout
    assert [path.parent.name for path in project.glob("*/ran")] == ["node_modules"]
