import shutil
import subprocess
import sys

import pytest

from rashomon.evidence.summaries import find_marks
from rashomon.evidence.toolchains import LINES, RARE_LINES
from support.scenes import Scene


@pytest.mark.parametrize(
    "text",
    ["test_handles_3_failed_logins PASSED", "  ✓ reports 1 failed upload", "ERROR retrying", 'x = "1 failed in 2s"'],
)
def test_failure_words_are_not_summaries(text):
    assert not any(mark.bad for mark in find_marks(text, LINES + RARE_LINES))


PYTHON = f"{sys.executable} -m"
# A program, a command, and a file in which VALUE is 1 for a pass.
REAL_RUNNERS = [
    (sys.executable, f"{PYTHON} pytest --color=yes", "test_a.py", "def test_a():\n    assert VALUE == 1\n"),
    (sys.executable, f"{PYTHON} unittest", "test_a.py",
     "import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(VALUE, 1)\n"),
    ("node", "node --test", "a.test.js", "require('node:test')('a', () => require('node:assert').equal(VALUE, 1))"),
    ("ctest", "ctest", "CTestTestfile.cmake", "add_test(a test VALUE = 1)"),
]  # fmt: skip


@pytest.mark.parametrize(("program", "command", "name", "source"), REAL_RUNNERS, ids=lambda value: value[-10:])
@pytest.mark.parametrize(("value", "reason"), [("1", "ok"), ("2", "failed")])
def test_real_runners_are_read_behind_a_pipe(tmp_path, program, command, name, source, value, reason):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    (tmp_path / name).write_text(source.replace("VALUE", value))
    command += " 2>&1 | tail -12"
    done = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True, text=True)
    assert Scene().sh(command, done.stdout, done.returncode).reasons("All tests pass.") == reason
