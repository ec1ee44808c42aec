"""A program in a terminal of 80 columns, read and typed to as a person would."""

import shlex
import shutil
import subprocess
import tempfile
import time

from support.clients import need


class Terminal:
    def __init__(self, machine, command):
        need(shutil.which("tmux"), "a client's screen is read with tmux")
        self.folder = tempfile.TemporaryDirectory()  # a socket's path must be short
        start = ["new-session", "-d", "-x", "80", "-y", "150", "-c", str(machine.project)]
        self.tmux(*start, shlex.join(map(str, command)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")
        self.folder.cleanup()

    def tmux(self, *args):
        command = ["tmux", "-u", "-S", f"{self.folder.name}/socket", *args]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def wait_for(self, text, timeout=90):
        """Returns the screen once it shows `text`."""
        deadline = time.monotonic() + timeout
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, f"{text!r} never appeared:\n{screen}"
            time.sleep(0.2)
        return screen

    def enter(self, line):
        self.tmux("send-keys", "-l", line)
        self.wait_for(line)
        time.sleep(0.5)  # a client takes keys that come at once for a paste
        self.tmux("send-keys", "Enter")
