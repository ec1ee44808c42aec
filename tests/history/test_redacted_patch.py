import shutil
import subprocess

import pytest


def patch_of(machine, project, session, text):
    session.prompt("One.")
    session.do(lambda: (project / "auth.py").write_bytes(text))
    patch = machine.run("diff", code=0).stdout
    (project / "auth.py").unlink()
    return patch


@pytest.mark.slow
@pytest.mark.parametrize("text", [b'password = "hunter22"\n', b"red = '\x1b[31m'\n", b"caf\xe9\n"])
def test_a_patch_that_hides_text_does_not_apply(machine, project, session, text):
    patch = patch_of(machine, project, session, text)
    for command in (["git", "apply"], ["git", "apply", "--recount"], ["patch", "-p1", "--batch"]):
        if shutil.which(command[0]):
            assert subprocess.run(command, input=patch, text=True, cwd=project, capture_output=True).returncode
    assert not (project / "auth.py").exists() or not (project / "auth.py").read_bytes()


def test_code_that_only_names_a_secret_comes_through_whole(machine, project, session):
    text = b"def login(user, password):\n    return client.login(user=user, password=password)\n"
    subprocess.run(
        ["git", "apply"], input=patch_of(machine, project, session, text), text=True, cwd=project, check=True
    )
    assert (project / "auth.py").read_bytes() == text
