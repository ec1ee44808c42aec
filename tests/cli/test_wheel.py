import os
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from support.machine import REPOSITORY


@pytest.mark.slow
def test_the_wheel_works_away_from_the_checkout(machine):
    wheel = next(WheelBuilder(str(REPOSITORY)).build(directory=str(machine.root), versions=["standard"]))
    environment = machine.root / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    packages = next(environment.glob("lib/*/site-packages"))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(packages)
    # A plain path brings the dependencies, but not the .pth file that points at the checkout.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib") + "\n")
    (machine.bin / "systemctl").symlink_to("/bin/true")

    def run(*arguments):
        done = subprocess.run([environment / "bin/python", *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert run("-c", "import rashomon; print(rashomon.__file__)").startswith(str(packages))
    assert "2 of 3 claims are not backed" in run("-m", "rashomon", "demo")
    assert "Service:" in run("-m", "rashomon", "install")
    example = packages / "rashomon_data/examples/false.jsonl"
    assert "$" in run("-m", "rashomon", "cost", example)
    run("-m", "rashomon", "report", example, "--html", "page.html")
    assert os.path.getsize("page.html") > 1000
