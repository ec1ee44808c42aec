import multiprocessing

from rashomon_store import database

MIGRATIONS = [["CREATE TABLE things (name TEXT)"]]


def create_each(paths, together):
    for path in paths:
        together.wait(10)
        db = database.connect(path, MIGRATIONS, 10)
        db.execute("INSERT INTO things VALUES ('one')")
        db.close()


def test_two_processes_can_create_the_same_file_at_once(machine):
    paths, context = [machine.root / f"{number}.db" for number in range(60)], multiprocessing.get_context("fork")
    together = context.Barrier(2)
    pair = [context.Process(target=create_each, args=(paths, together)) for _ in range(2)]
    for process in pair:
        process.start()
    for process in pair:
        process.join()
    assert [process.exitcode for process in pair] == [0, 0]
    assert {machine.query("SELECT count(*) FROM things", database=path)[0][0] for path in paths} == {2}
