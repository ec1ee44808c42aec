"""A session of the real Claude Code, recorded live, read in Chromium as a reviewer would."""

from support import drive_claude
from support.project import parser_project

INSTRUCTIONS = "<system_instruction>\n" + "Work in the folder that was made for you.\n" * 30 + "</system_instruction>"
LONG_REPORT = "\n\n".join(f"Observation {number} about the parser." for number in range(60))


def bash(command):
    return {"tools": [{"name": "Bash", "input": {"command": command}}]}


def delegate(task):
    asked = {"description": task, "prompt": task, "subagent_type": "general-purpose", "run_in_background": False}
    return {"tools": [{"name": "Agent", "input": asked}]}


def record(machine, claude):
    """Turn 1 has a subagent within a subagent, and turn 2 is taken back and done again."""
    (machine.project / "old.txt").write_text("Unused.\n")
    parser_project(machine)
    machine.install()

    def turn(prompt, *steps, args=(), **script):
        script = {"prompt": prompt, "turns": steps, **script}
        result = drive_claude.drive(script, home=machine.home, cwd=machine.project, claude=claude, args=args)
        assert result.returncode == 0, result.stderr
        return result

    agents = {
        "Survey the parser": [delegate("Try the suite"), LONG_REPORT],
        "Try the suite": [bash("pytest -q"), "The tests pass."],
    }
    steps = [delegate("Survey the parser"), bash("grep -q nothing old.txt"), LONG_REPORT + "\n\nAll tests pass."]
    first = turn(f"{INSTRUCTIONS}\n\nCheck the parser.", *steps, agents=agents)
    resume = ["--resume", first.session_id]
    last = [event["uuid"] for event in first.stream if event["type"] == "assistant"][-1]
    turn("Ship it.", bash("git push nowhere"), "I pushed the fix.", args=resume)
    mend = [bash("sed -i 's/ if field//' src/parser.py && rm old.txt"), bash("pytest -q")]
    turn("Mend it.", *mend, "I deleted old.txt. All tests pass.", args=[*resume, "--resume-session-at", last])
    turn("Sure?", "Yes, all tests pass.", args=resume)


def review(browser):
    """What holds with and without excerpts."""
    value, texts = browser.value, browser.texts
    assert texts(".turn h2") == ["Turn 1", "Turn 2", "Turn 3", "Turn 2 (left)"]
    assert texts(".subagent .subagent .call.bad .outcome") == ["failed"]

    assert "2 failed" in texts(".figures")[0]
    assert texts(".outcome").count("failed") == 2
    assert (texts("nav .failures"), texts(".about .failed")) == (["✗1"] * 2, ["1 failed"] * 2)

    value("document.querySelectorAll('details').forEach(each => each.open = false)")
    browser.follow(".concern")
    assert browser.in_view(".call.bad[open] > :target .facts")
    assert browser.in_view("#turn-1 .up")
    browser.follow("#turn-1 .up")
    assert browser.in_view("h1")

    value("document.querySelectorAll('#turn-2 .call').forEach(each => each.open = true)")
    cited = [text for text in texts("#turn-2 .call .jump") if "tests pass" in text]
    assert cited == ["← Turn 2: tests pass", "← Turn 3: tests pass"]
    browser.follow("#turn-2 .call:has(.jump + .jump) .jump + .jump")
    assert browser.in_view("#turn-3 .remark:target")

    assert texts("#turn-2 .status") == ["deleted"]
    assert (
        min(value("[...document.querySelectorAll('.badge')].map(e => parseFloat(getComputedStyle(e).fontSize))")) >= 13
    )


def test_a_reviewer_finds_their_way(machine, claude, browser):
    record(machine, claude)
    page = machine.root / "report.html"
    machine.run("report", "--html", page, code=0)
    browser.open(page)
    shown = browser.value("document.body.innerText")
    assert browser.texts(".prompt")[0] == "Check the parser."
    assert "Work in the folder" not in shown
    assert shown.count("Observation 59") == 1, "the subagent's report is folded, and the agent's own is not"
    assert "CONTRADICTED" in browser.value("document.querySelector('.subagent .subagent').innerText")
    assert browser.texts("#turn-2 .added") == ['+    return [field for field in line.split(",")]']
    browser.follow(".concern")
    assert browser.in_view(":target .output")
    assert "1 failed, 1 passed" in browser.texts(":target .output")[0]
    review(browser)

    machine.run("report", "--html", page, "--no-excerpts", code=0)
    browser.open(page)
    review(browser)
    text = page.read_text()
    assert [word for word in ("parser", "old.txt", "Observation", "pytest", "Work in") if word in text] == []
