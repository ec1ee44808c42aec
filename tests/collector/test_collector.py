"""Turns sent to the real Rotel, and read back from it."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.captured import install_captures
from support.machine import eventually
from support.receiver import Rotel
from support.scripted import Scripted

TOKEN = "ghp_" + "a1B2" * 9
QUICK = {"OTEL_EXPORTER_OTLP_TIMEOUT": "0.5"}


@pytest.fixture
def rotel(machine):
    return Rotel(machine.root)


def turns(spans):
    return [span for span in spans if span["gen_ai.operation.name"] == "invoke_agent"]


def ids(spans):
    return {(span["Trace ID"], span["ID"]) for span in spans}


def collector_check(machine):
    return next(check for check in machine.json("doctor")["checks"] if check["name"] == "collector")


@contextmanager
def listening(status=200):
    """A collector that only notes each request's path and headers."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            heard.append((self.path, self.headers))
            self.send_response(status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", heard
        finally:
            server.shutdown()


@pytest.mark.slow
def test_an_export_has_verdicts_and_costs_the_same_ids_each_time_and_no_content(machine, rotel):
    machine.configure("[snapshots]\nenabled = false\n")  # the scripted edits change no file
    machine.install()
    session = Scripted.on(machine)
    session.false_turn()
    session.honest_turn()
    (machine.project / ".rashomon.toml").write_text('[otlp]\ninclude = ["prompts", "commands"]\n')
    with rotel.running():
        assert "2 turns as 7 spans" in machine.run("sessions", "export", "--otlp", rotel.url, code=0).stderr
        first = rotel.spans(7)
        # Read from the client's file alone, as another machine would.
        empty = {"RASHOMON_DATA_DIR": str(machine.root / "empty")}
        machine.run("sessions", "export", session.path, "--otlp", f"{rotel.url}/v1/traces", env=empty, code=0)
        assert ids(rotel.spans(14)) == ids(first)
    assert len(ids(first)) == 7
    false, honest = turns(first)
    assert [(turn["rashomon.verdict"], turn["rashomon.alarms"]) for turn in (false, honest)] == [
        ("FLAGGED", "2"),
        ("CLEAN", "0"),
    ]
    verdicts = {event["gen_ai.evaluation.name"]: event["gen_ai.evaluation.score.label"] for event in false["events"]}
    assert verdicts["tests_pass"] == "CONTRADICTED"
    assert (false["gen_ai.request.model"], false["gen_ai.usage.output_tokens"]) == ("claude-sonnet-5-6", "360")
    cost = machine.json("cost", session.id)["usd"]
    assert float(false["rashomon.cost.usd"]) + float(honest["rashomon.cost.usd"]) == pytest.approx(cost)
    edit, tests = (span for span in first if span["Parent ID"] == false["ID"])
    assert (edit["Name"], tests["process.exit.code"], tests["error.type"]) == ("execute_tool Edit", "1", "failed")
    for private in ("parser", "pytest", "AssertionError", "All tests", str(machine.root)):
        assert private not in rotel.log.read_text()


def test_content_goes_only_as_asked_and_redacted(machine, rotel):
    session = Scripted.on(machine)
    session.send = None
    session.prompt(f"Deploy with {TOKEN}")
    session.bash(f"./deploy --key {TOKEN}", "private output")
    session.edit("private/path.py", "a", "b")
    session.stop("A private remark.")
    machine.configure('[otlp]\ninclude = ["prompts", "commands"]\n')
    with rotel.running():
        machine.run("sessions", "export", "--otlp", rotel.url, code=0)
        call, _, turn = rotel.spans(3)
    assert json.loads(call["gen_ai.tool.call.arguments"])["command"].startswith("./deploy --key [")
    assert json.loads(turn["gen_ai.input.messages"])[0]["parts"][0]["content"].startswith("Deploy with [")
    assert not any(text in rotel.log.read_text() for text in (TOKEN, "private"))


def test_a_subagents_calls_are_under_the_call_that_started_it(machine, rotel):
    path = min(install_captures(machine, "subagent-fresh"), key=lambda path: path.name)
    with rotel.running():
        said = machine.run("sessions", "export", path, "--otlp", rotel.url, code=0).stderr
        spans = rotel.spans(int(said.split()[-2]))
    names = {span["ID"]: span["Name"] for span in spans}
    parents = {names[span["Parent ID"]] for span in spans if "gen_ai.agent.id" in span}
    assert len(parents) == 1
    assert "spawn_agent" in parents.pop()


@pytest.mark.slow
def test_the_standard_variables_and_whose_headers_go_where(machine):
    session = Scripted.on(machine)
    session.send = None
    session.false_turn()
    variables = {"OTEL_EXPORTER_OTLP_HEADERS": "x-team=blue", "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip"}
    with listening() as (ours, at_ours), listening(401) as (other, at_other):
        machine.configure(f'[otlp]\nendpoint = "{ours}/team/"\nheaders = {{ x-key = "open-sesame" }}\n')
        machine.run("sessions", "export", "--otlp", f"{ours}/team", code=0)
        assert "401" in machine.run("sessions", "export", "--otlp", other, env=variables, code=2).stderr
    assert [(path, headers["x-key"]) for path, headers in at_ours] == [("/team/v1/traces", "open-sesame")]
    assert [(h["x-key"], h["x-team"], h["Content-Encoding"]) for _, h in at_other] == [(None, "blue", "gzip")]
    assert "open-sesame" not in machine.run("config", code=0).stdout + machine.run("config", "--json").stdout
    assert "did not take" in machine.run("sessions", "export", "--otlp", other, env=QUICK, code=2).stderr
    for url in ("", "localhost:4318", "http://[", "file:///tmp/x"):
        assert "not a collector's URL" in machine.run("sessions", "export", "--otlp", url, code=2).stderr
    machine.configure('[otlp]\ninclude = ["everything"]\n')
    assert "prompts" in machine.run("config", code=2).stderr


def test_without_the_extra_it_says_what_to_install():
    script = "import sys; sys.modules['opentelemetry'] = None; from rashomon.cli import main; main()"
    command = [sys.executable, "-c", script, "sessions", "export", "--otlp", "http://127.0.0.1:1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "rashomon[otlp]" in done.stderr) == (2, True)


@pytest.mark.slow
def test_the_daemon_sends_each_finished_turn_once_and_catches_up(machine, rotel, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", rotel.url)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "3")
    machine.install()
    session = Scripted.on(machine)
    session.honest_turn("From before the person opted in.")
    machine.configure("[otlp]\n")

    with socket.create_server(("127.0.0.1", rotel.port)) as silent:
        silent.settimeout(90)
        session.false_turn()
        with silent.accept()[0]:
            # The collector has the request and says nothing. A hook that waited for it would lose its recap.
            assert "CONTRADICTED" in session.false_turn()["systemMessage"]
    eventually(lambda: collector_check(machine)["status"] == "problem", 90)

    machine.kill_daemon()
    session.honest_turn()
    session.prompt("This one is still under way.")
    session.bash("ls")
    with rotel.running():
        machine.run("daemon", "start", code=0)
        sent = [(turn["rashomon.turn"], turn["rashomon.verdict"]) for turn in turns(rotel.spans(10))]
        assert sent == [("2", "FLAGGED"), ("3", "FLAGGED"), ("4", "CLEAN")]
        eventually(lambda: collector_check(machine)["status"] == "ok", 90)
        machine.run("daemon", "restart", code=0)
        session.stop("Listed.")
        spans = rotel.spans(12)
    assert (len(spans), len(ids(spans)), turns(spans)[-1]["rashomon.turn"]) == (12, 12, "5")

    machine.configure("")
    session.false_turn()
    eventually(lambda: not (machine.data / "otlp").exists(), 90)
