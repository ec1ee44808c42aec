"""The blob store, scratch copies and garbage collection."""

import os
import sqlite3
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashomon.config import Snapshots
from rashomon.history import disk, garbage, undo
from rashomon.history.questions import Scope
from rashomon.history.reading import Reader
from rashomon.history.scanner import Scanner
from rashomon.history.scratch import copy_tree
from rashomon.record.library import Library
from rashomon_protocol.paths import DataDir
from rashomon_store.blobs import Blobs, MissingBlobError
from rashomon_store.journal import Journal, SessionKey
from rashomon_store.trees import Trees
from rashomon_store.versions import native, portable
from support.working import Working, contents, sh


@given(st.lists(st.sampled_from([b"a", b"\xff", b"\xc3", b"\xa9", "\U0010fe99".encode(), b"\xed\xb2\x80"])))
def test_any_name_survives_a_record(pieces):
    name = os.fsdecode(b"".join(pieces))
    assert native(portable(name).encode().decode()) == name


def test_a_damaged_blob_is_never_returned(machine):
    with Blobs(machine.root / "blobs") as store:
        one, other = store.put(b"one"), store.put(b"other")
        store.flush()
        with sqlite3.connect(machine.root / "blobs/blobs.db") as db:
            db.execute("UPDATE blobs SET body = (SELECT body FROM blobs WHERE rowid = 1)")
        db.close()
        assert store.get(one) == b"one"
        with pytest.raises(MissingBlobError, match="damaged"):
            store.get(other)


class CountingReader(Reader):
    reads = 0

    def version(self, path, folder=None):
        self.reads += 1
        return super().version(path, folder)


def test_a_change_costs_little_in_a_wide_folder_and_a_new_scanner_reads_only_it(machine):
    sh(machine.project, "seq 3000 | split -l 1 -a 4; sleep 0.05")
    scope = Scope(Snapshots())
    with Blobs(machine.root / "blobs") as store:

        def scan():
            (scanner := Scanner(Trees(store), str(machine.project), scope)).close()
            scanner.scan(reader := CountingReader(store, scope.limits), thorough=True)
            return reader.reads, store._db.execute("SELECT sum(length(body)) FROM blobs").fetchone()[0]

        first_reads, first_size = scan()
        sh(machine.project, "echo changed > xaaaa")
        reads, size = scan()
    assert (first_reads, reads) == (3000, 1)
    assert size - first_size < 4000


def test_an_edit_in_the_same_tick_as_a_scan_is_seen(machine, monkeypatch):
    """On a file system that keeps whole seconds, the second write leaves the same stat."""
    real = os.lstat

    def coarse(path, **options):
        status = real(path, **options)
        return os.stat_result(status[:10], {"st_ctime_ns": second, "st_mtime_ns": second})

    second, scope = time.time_ns() // 10**9 * 10**9, Scope(Snapshots())
    with Blobs(machine.root / "blobs") as store, monkeypatch.context() as patch:
        (scanner := Scanner(Trees(store), str(machine.project), scope)).close()
        patch.setattr(os, "lstat", coarse)
        patch.setattr(time, "time_ns", lambda: second + 900_000_000)
        trees = set()
        for text in "ab":
            (machine.project / "f").write_text(text)
            trees.add(scanner.scan(Reader(store, scope.limits), thorough=False))
    assert len(trees) == 2


@pytest.mark.slow
def test_forgetting_frees_everything_of_that_session_and_nothing_of_another(machine, project, session):
    (elsewhere := machine.root / "forgotten-project").mkdir()
    sh(elsewhere, "head -c 2000000 /dev/urandom > noise; echo keep > b.txt; seq 600 | split -l 1 -a 4 - forgotten-name")
    other = Working.start_on(machine, elsewhere)
    other.turn("One.", "rm b.txt")
    other.rewind(1)
    session.turn("One.", "echo agent > b.txt")
    sh(project, "echo person > b.txt")
    session.rewind(1, "--force")
    data = DataDir(machine.data)
    with Journal(data.journal) as journal:
        garbage.collect(data, journal)
        assert (len(undo.points(data)), len(os.listdir(data.blobs / "caches"))) == (2, 1)
        journal.erase(SessionKey("claude-code", other.id), time.time_ns(), "forgotten")
        assert garbage.collect(data, journal) > 2_000_000
    assert garbage.blob_bytes(data) < 200_000
    left = b"".join(path.read_bytes() for path in data.blobs.rglob("*") if path.is_file())
    assert b"forgotten-" not in left
    assert (elsewhere / "noise").read_bytes()[5000:5064] not in left
    machine.run("rewind", "--undo", "--yes", code=0)
    assert (project / "b.txt").read_text() == "person\n"
    assert "-keep\n+agent" in machine.run("diff", session.id).stdout
    again = Working.start_on(machine, elsewhere)
    again.turn("One.", "rm noise")
    assert again.rewind(1)["restored"] == ["noise"]


@pytest.mark.parametrize("recorded", [True, False])
def test_a_scratch_copy_has_no_way_back_to_the_project(machine, project, recorded):
    sh(project, f"git init -q; ln -s {project}/b.txt absolute; ln -s ../project/src round; ln -s {machine.root} out")
    sh(project, "ln -s src/a.txt plain; ln -s .. src/up; ln -s up/.. src/beyond; mkdir node_modules; echo A=1 > .env")
    machine.configure(f"[snapshots]\nenabled = {str(recorded).lower()}\n")
    machine.install()
    Working.start_on(machine).turn("One.", "echo later > b.txt")
    into = machine.root / "scratch/copy"
    with Library() as library:
        copied = copy_tree(library.data, library.load(library.locate(None)), into)
    assert (copied.root, copied.from_snapshot) == (str(project), recorded)
    assert (into / "absolute").read_text() == ("keep\n" if recorded else "later\n")
    assert sorted(os.listdir(into)) == ["absolute", "b.txt", "plain", "round", "src"]
    assert all((into / name).resolve().is_relative_to(into) for name in contents(into))
    assert all(name in " ".join(copied.notes) for name in (".env", "node_modules/", "out"))


def test_a_name_that_differs_only_in_case_is_another_file(machine, monkeypatch):
    """Where case is ignored, both spellings open the file and only one is listed."""
    sh(machine.project, "echo mine > README; ln README readme")
    real = os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: [name for name in real(folder) if name != "readme"])
    with Blobs(machine.root / "blobs") as store:
        reader = Reader(store, Snapshots())
        version = disk.present(reader, f"{machine.project}/README")
        assert version
        assert disk.present(reader, f"{machine.project}/readme") is None
        with pytest.raises(FileExistsError):
            disk.put_file(store, f"{machine.project}/readme", version)
