"""Seeded random file operations: every turn comes back byte for byte."""

import os
import random
import shutil
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from rashomon.cli import build_app
from rashomon.config import Snapshots
from rashomon.history.questions import Scope
from rashomon.history.reading import Reader
from rashomon.history.scanner import Scanner
from rashomon_store.blobs import Blobs
from rashomon_store.trees import Trees
from support.working import Working, contents

NAMES = ["a", "b", "c", "with space", "-dash", "new\nline", "é", "\U0010fe99", os.fsdecode(b"bad\xff"), 'q"\\*']


def operate(root, rng, names=NAMES):
    """One operation, which stays inside `root` and need not succeed."""

    def somewhere():
        path = root.joinpath(*rng.choices(names, k=rng.choice((1, 1, 2, 3))))
        return path if os.path.realpath(path.parent) == str(path.parent) else root / path.name

    existing = [root / name for name in sorted(contents(root))]
    old, new = rng.choice(existing) if existing else somewhere(), somewhere()
    plain = old.is_file() and not old.is_symlink()

    def clear(path):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)

    def create(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        clear(path)
        path.write_bytes(rng.choice((b"", b"a\n", b"b\r\n", b"c/\n!a\n", rng.randbytes(rng.randrange(300)))))

    def overwrite_in_disguise():
        was = old.stat()
        old.write_bytes(rng.randbytes(was.st_size))
        os.utime(old, ns=(was.st_atime_ns, was.st_mtime_ns))

    operations = [
        *[lambda: create(new)] * 4,
        lambda: create(old),
        lambda: clear(old),
        lambda: new.mkdir(parents=True),
        lambda: (clear(old), create(old / rng.choice(names))),
        lambda: (clear(old), old.symlink_to(rng.choice(names))),
        *[lambda: old.rename(new)] * 2,
        lambda: plain and overwrite_in_disguise(),
        lambda: plain and os.link(old, new),
        lambda: plain and old.chmod(rng.choice((0o600, 0o644, 0o755))),
        lambda: old.is_dir() and not old.is_symlink() and old.chmod(rng.choice((0o700, 0o755))),
    ]
    with suppress(OSError):
        rng.choice(operations)()


def rewind(*args):
    result = CliRunner().invoke(build_app("rewind"), ["rewind", *map(str, args), "--yes"], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.slow
def test_every_turn_is_restored_and_every_rewind_undone(machine, monkeypatch):
    machine.install()
    for seed in range(12):
        rng = random.Random(seed)
        (root := machine.root / f"project-{seed}").mkdir()
        monkeypatch.chdir(root)
        for _ in range(15):
            operate(root, rng)
        session, before = Working.start_on(machine, root), []
        for _ in range(5):
            before.append(contents(root))
            session.prompt("Change things.")
            for _ in range(rng.randint(1, 3)):
                session.do(lambda root=root, rng=rng: [operate(root, rng) for _ in range(rng.randint(1, 5))])
            session.stop("Done.")
        end = contents(root)
        assert end != before[0]
        for turn, expected in enumerate(before, 1):
            rewind(session.id, "--turn", turn)
            assert contents(root) == expected, (seed, turn)
            if expected != end:
                rewind("--undo")
            assert contents(root) == end, (seed, turn)


@pytest.mark.slow
@pytest.mark.parametrize("hints", [True, False])
def test_a_scanner_that_remembers_agrees_with_one_that_starts_afresh(machine, hints):
    scope = Scope(Snapshots())
    with Blobs(machine.root / "blobs") as store:
        trees = Trees(store)

        def scan(scanner):
            return trees.entries(scanner.scan(Reader(store, scope.limits), thorough=False))

        for seed in range(8):
            rng = random.Random(seed)
            (root := machine.root / f"project-{seed}").mkdir()
            remembering = Scanner(trees, str(root), scope)
            if not hints:
                remembering.hints.close()
            for step in range(60):
                for _ in range(rng.randint(1, 4)):
                    operate(root, rng, ["a", "b", "c", ".gitignore"])
                (fresh := Scanner(trees, str(root), scope)).close()
                assert scan(remembering) == scan(fresh), (seed, step)
            remembering.close()
