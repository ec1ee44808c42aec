"""A rewind leaves the last copy of what the session did not make, and still takes back what it did."""

import json
import os
import random
import subprocess
import tempfile

import pytest

from support.working import Working, rewound, sh

PRECIOUS = "echo PRECIOUS-ROWS"
OUTSIDE, IGNORED = f"{PRECIOUS} > ../in/x.csv", f"{PRECIOUS} > data/x.csv; touch data/other"
STASHED = f"{PRECIOUS} >> a.txt; {PRECIOUS} > draft; git stash -uq"
PACKED = f"{OUTSIDE}; tar czf ../in/x.tgz -C ../in x.csv --remove-files"
# What the person had, the session's calls, and what the person does afterwards.
LAST_COPIES = {
    "moved in and edited": (OUTSIDE, ["mv ../in/x.csv . && sed -i 1ihead x.csv"], ""),
    "moved in, edited and renamed": (OUTSIDE, ["mv ../in/x.csv .", "sed -i 1ihead x.csv", "mv x.csv y.csv"], ""),
    "moved over a file": (OUTSIDE, ["mv ../in/x.csv a.txt"], ""),
    "moved by a glob": (OUTSIDE, ["cd ../in && for f in *.csv; do sed 1ihead $f > ../app/$f; rm $f; done"], ""),
    "moved from another disk": (f"{PRECIOUS} > $ELSEWHERE/x", ["mv $ELSEWHERE/x ."], ""),
    "moved by a script": (f"{OUTSIDE}; echo 'mv ../in/x.csv .; echo more >> x.csv' > run", ["sh run"], ""),
    "moved by inline code": (OUTSIDE, ["""perl -e 'system("cp", "../in/x.csv", "y"); unlink "../in/x.csv"'"""], ""),
    "appended, then removed": (OUTSIDE, ["cat < ../in/x.csv >> a.txt", "rm -r ../in"], ""),
    "copied, then overwritten": (OUTSIDE, ["cp ../in/x.csv .", "echo something much longer > ../in/x.csv"], ""),
    "copied by way of another place": (OUTSIDE, ["cp ../in/x.csv ../y", "rm ../in/x.csv", "cp ../y z; rm ../y"], ""),
    "copied, and the person removes it": (OUTSIDE, ["cp -r ../in ."], "rm ../in/x.csv"),
    "shown, typed again and removed": (OUTSIDE, ["cat ../in/x.csv", f"{PRECIOUS} > y.py", "rm ../in/x.csv"], ""),
    "unpacked": (PACKED, ["tar xf ../in/x.tgz", "rm ../in/x.tgz"], ""),
    "archived in an ignored folder": (IGNORED, ["tar cf x.tar data/x.csv --remove-files"], ""),
    "archived, then emptied": (IGNORED, ["tar cf x.tar data", "find data -name '*.csv' -delete"], ""),
    "backed up by a script": (f"{IGNORED}; echo 'tar cf x.tar data' > run", ["sh run", "rm -r data"], ""),
    "too large": (f"({PRECIOUS}; seq 9000) > big", ["mkdir store; cp big store/", "rm big"], ""),
    "secret": (f"{PRECIOUS} > .env", ["cat .env >> a.txt", "echo K=1 > .env"], ""),
    "popped": (STASHED, ["git stash pop"], ""),
    "applied and dropped": (STASHED, ["git stash apply", "git stash drop"], ""),
    "applied, and the person drops it": (STASHED, ["git stash apply"], "git stash clear"),
    "popped by a script": (f"echo git stash pop > ../run; {STASHED}", ["sh ../run"], ""),
    "tracked, and the person removes it": (f"{PRECIOUS} > own", ["cat own a.txt > both"], "rm own"),
    "tracked, and the person rewrites it": (f"{PRECIOUS} > own", ["cat own >> a.txt"], "echo other > own"),
}
NO_LAST_COPIES = {
    "copied, and still there": (OUTSIDE, ["cp -p ../in/x.csv .; cp -a ../in in"]),
    "unpacked, and still there": (PACKED, ["tar xf ../in/x.tgz"]),
    "its own scratch file": ("", ["echo 1 > ../o; mkdir ../d; echo 2 > ../d/f", "cat ../o ../d/f > b; rm -r ../[od]"]),
    "its own stash": (STASHED, ["echo 2 >> a.txt; git stash -q", "git stash pop -q"]),
    "removed unread": (IGNORED, ["echo 2 >> a.txt; echo 1 > new", "rm data/x.csv; echo 3 >> a.txt"]),
    "caches": ("mkdir data/.cache node_modules; touch data/.cache/f", ["env touch new", "rm -r data/.cache node_*"]),
    "renamed and edited": ("", ["git mv a.txt b.txt && echo 2 >> b.txt"]),
    "copied here by a script": ("echo cp -p a.txt b.txt > run", ["sh run"]),
}  # fmt: skip
WAYS_BACK = [[("rewind", 2)], [("rewind", 3), ("rewind", 1)], [("revert", 1), ("revert", 2), ("revert", 3)]]


def start(machine, name, before=""):
    (root := machine.root / str(name).replace(" ", "-") / "app").mkdir(parents=True)
    sh(root, "mkdir ../in data; echo data > .gitignore; echo one > a.txt; git init -q; git add .; git commit -qm Start")
    sh(root, f"{before or 'true'}; sleep 0.05")
    return root, Working.start_on(machine, root)


@pytest.fixture(autouse=True)
def installed(machine, monkeypatch):
    (machine.home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.invalid\n")
    machine.configure("[snapshots]\nmax_file_mb = 0.02\n")
    machine.install()
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as elsewhere:
        monkeypatch.setenv("ELSEWHERE", elsewhere)
        yield


def holds(root, text):
    return subprocess.run(["grep", "-rq", "--exclude-dir=.git", text, root]).returncode == 0


@pytest.mark.slow
def test_the_last_copy_stays_unless_forced(machine):
    for name, (before, commands, afterwards) in LAST_COPIES.items():
        root, session = start(machine, name, before)
        session.turn("Go.", "echo 1 > own.py", *(os.path.expandvars(command) for command in commands))
        sh(root, afterwards)
        result = rewound(session, 1)
        assert holds(root, "PRECIOUS"), name
        assert "only copy" in json.dumps(result["reasons"]), name
        assert "own.py" in result["deleted"], name
        rewound(session, 1, "--force")
        assert not holds(root, "PRECIOUS"), name


def test_a_revert_leaves_what_a_later_turn_made_the_last_copy(machine):
    for name in ("unpacked", "backed up by a script", "too large", "secret", "applied and dropped"):
        before, commands, _ = LAST_COPIES[name]
        root, session = start(machine, name, before)
        for command in commands:
            session.turn("Go.", command)
        assert "only copy" in json.dumps(rewound(session, 1, command="revert")["reasons"]), name
        assert holds(root, "PRECIOUS"), name


def test_what_is_no_last_copy_goes(machine):
    for name, (before, commands) in NO_LAST_COPIES.items():
        root, session = start(machine, name, before)
        session.turn("Go.", *commands)
        result = rewound(session, 1)
        assert (result["reasons"], (root / "a.txt").read_text()) == ({}, "one\n"), name
        assert result["restored"] or result["deleted"] or name == "its own stash", name


class World:
    """Everything that is written is a line of its own, so it can be looked for afterwards."""

    def __init__(self, machine, seed):
        self.rng, self.count = random.Random(seed), 0
        self.root, self.session = start(machine, seed)
        self.other = Working.start_on(machine, self.root)
        self.other.prompt("Work beside it.")

    def fresh(self, who):
        self.count += 1
        return f"{who}-line-{self.count:04}"

    def name(self):
        return f"{self.rng.choice('abcdefgh')}.txt"

    def by_the_person(self):
        line, name = self.fresh("person"), self.name()
        return self.rng.choice([
            f"echo {line} >> {name}", f"echo {line} > ../in/{name}", f"echo {line} > data/{name}", f"rm {name}",
            f"echo {line} >> {name}; git stash -uq", f"rm ../in/{name}", "git add -A; git commit -qm Mine",
        ])  # fmt: skip

    def by_the_agent(self):
        line, name, other = self.fresh("agent"), self.name(), self.name()
        away = f"{self.rng.choice(('../in', 'data'))}/{other}"
        return self.rng.choice([
            f"echo {line} >> {name}", f"echo {line} > {name}", f"rm {name}", f"mv {name} {other}",
            f"cp {name} {other}", f"cat {name} >> {other}",
            f"cat {away} >> {name}", f"cp {away} {name}", f"rm {away}", f"mv {away} {name} && sed -i 1i{line} {name}",
            f"mv {away} {name}", "git stash pop", "git stash -uq", "git checkout -q .", "git add .; git commit -m It",
        ])  # fmt: skip

    def step(self):
        def run(command):
            return lambda: subprocess.run(command, shell=True, cwd=self.root, capture_output=True)

        who = self.rng.choices(("agent", "person", "other", "both", "reading"), (8, 4, 1, 1, 1))[0]
        theirs = f"echo {self.fresh('other')} >> {self.name()}"
        if who == "agent":
            self.session.do(run(command := self.by_the_agent()), command)
        elif who == "person":
            run(self.by_the_person())()
        elif who == "other":
            self.other.do(run(theirs), theirs)
        elif who == "both":
            self.session.do(lambda: self.other.do(run(theirs), theirs), "make")
        else:
            self.session.do(run(f"echo {self.fresh('person')} >> {self.name()}"), "git status")
        self.session.settle()

    def lines_of_others(self):
        everywhere = "cat *.txt data/* ../in/*; git log -p -m HEAD $(git stash list --format=%H)"
        found = subprocess.run(everywhere, shell=True, cwd=self.root, capture_output=True, text=True).stdout
        return {word.lstrip("+-") for word in found.split() if "person-line" in word or "other-line" in word}


@pytest.mark.slow
def test_no_content_of_others_is_gone_after_a_rewind_or_a_revert(machine, monkeypatch):
    taken_back, seeds = 0, range(int(os.environ.get("PYTEST_SEEDS", 12)))
    for seed in seeds:
        world = World(machine, seed)
        monkeypatch.chdir(world.root)
        sh(
            world.root,
            "for f in b c d e f; do for d in . data ../in; do echo person-line-$d$f >$d/$f.txt; done; done",
        )
        for _ in range(3):
            world.session.prompt("Change things.")
            world.session.settle()
            for _ in range(5):
                world.step()
            world.session.stop("Done.")
        before = world.lines_of_others()
        for command, turn in WAYS_BACK[seed % len(WAYS_BACK)]:
            result = rewound(world.session, turn, command=command)
            taken_back += len(result["restored"] + result["deleted"])
            assert before - world.lines_of_others() == set(), (seed, turn, result)
            before = world.lines_of_others()
    assert taken_back >= len(seeds)
