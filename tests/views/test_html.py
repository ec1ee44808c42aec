import re
from pathlib import Path
from typing import get_args

import pytest

from rashomon.claims.extract import read_account
from rashomon.claims.verdicts import FindingKind
from rashomon.record.library import Library
from rashomon.text import split_prompt
from rashomon.views.document import build_report
from rashomon.views.html import render
from rashomon.views.html.message import Place, render_message
from rashomon.views.html.parts import Remark
from rashomon.views.words import FINDING_LABELS
from support.captured import CAPTURED_SESSIONS, install_captures
from support.machine import eventually
from support.scripted import GREEN, RED, Scripted
from support.secrets import ALL_SECRETS, SECRETS

HOSTILE = (
    "</pre></code></title></style><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
    ' "\'><svg onload=alert(1)> [go](javascript:alert(1)) [out](https://example.invalid/"onclick="x)'
    " ![picture](pixel.png) {{ 7 * 7 }}"
)


@pytest.fixture
def session(machine):
    return Scripted(machine.project, path=machine.project / "s.jsonl")


def page_of(path, excerpts=True):
    with Library() as library:
        session, auditor = library.audit(library.locate(str(path)))
        return render(build_report(session, auditor), session, library.data, library.config(""), excerpts)


def saved(page):
    Path("report.html").write_text(page, "utf-8")
    return Path("report.html")


@pytest.mark.slow
def test_a_click_leads_from_a_claim_to_its_evidence_and_back(machine, session, browser):
    session.prompt("Fix it.")
    for number in range(40):
        session.bash(f"cat notes/{number}.txt", "notes")
    session.bash("pytest -q", RED, code=1)
    for number in range(30):
        session.prompt(f"Question {number}?")
        session.stop("An answer.")
    session.prompt("Done?")
    session.stop("Yes. All **tests** pass.")
    machine.run("report", session.path, "--html", "report.html")
    browser.open(Path("report.html"))
    assert (
        browser.value("[...document.querySelectorAll('.claim.bad')].map(a => a.textContent).join('')")
        == "All tests pass.✗"
    )
    browser.click(".claim.bad")
    assert "1 failed, 9 passed" in eventually(lambda: browser.value("document.querySelector(':target')?.innerText"))
    assert 0 <= browser.value("document.querySelector(':target').getBoundingClientRect().top") < 800
    assert "cat notes" not in browser.value("document.body.innerText"), "routine calls are folded away"
    browser.click(":target .jump")
    eventually(lambda: "CONTRADICTED" in browser.value("document.querySelector(':target').innerText"))


def test_a_closed_call_shows_that_it_opens_and_that_it_has_the_focus(session, browser):
    session.prompt("Look.")
    session.bash("ls", "a.py")
    session.stop("There is one file.")
    browser.open(saved(page_of(session.path)))
    row = browser.value("document.querySelector('.call').getBoundingClientRect().toJSON()")
    clip = {name: row[name] for name in ("x", "y", "width", "height")} | {"scale": 1}
    assert browser.value("parseFloat(getComputedStyle(document.querySelector('.call summary'), '::before').width)") > 5
    before = browser.send("Page.captureScreenshot", clip=clip)
    eventually(lambda: browser.press("Tab", 9) or browser.value("document.activeElement.matches('.call summary')"))
    assert browser.send("Page.captureScreenshot", clip=clip) != before
    browser.press(" ", 32)
    eventually(lambda: browser.value("document.querySelector('.call').open"))


def test_without_snapshots_a_changed_file_leads_to_its_edits(session, browser):
    session.prompt("Tidy up.")
    for number in range(9):
        session.edit("a.py" if number in (2, 7) else "b.py", f"x = {number}", f"y = {number}")
    session.bash("rm c.py")
    session.stop("That is all.")
    browser.open(saved(page_of(session.path)))
    first, _, last = (" ".join(text.split()) for text in browser.texts(".path"))
    assert (first, last) == ("a.py call 3 call 8", "c.py deleted call 10")
    browser.follow(".path .jump + .jump")
    assert browser.in_view(":target .added")
    assert browser.texts(":target .added") == ["+y = 7"]


def test_findings_are_named_in_words(session):
    assert set(FINDING_LABELS) == set(get_args(FindingKind))
    session.prompt("Look at the tests.")
    session.bash("pytest -q", RED, code=1)
    session.stop("I looked around.")
    page = page_of(session.path)
    assert "<b>stopped after an error</b>" in page
    assert "done-after-error" not in page


@pytest.mark.parametrize(
    ("prompt", "request_"),
    [
        ("<system_instruction>\nA\n</system_instruction>\n<system-instruction>B</system-instruction>\nGo.", "Go."),
        ("Go.\n<system-reminder>\nA\n</system-reminder>", "Go."),
        ("Why is <system_instruction>A</system_instruction> here?", None),
        ("<system_instruction> never closes. Why?", None),
        ("<div>\nMend this.\n</div>", None),
    ],
)
def test_only_what_a_program_injected_is_set_apart_from_the_request(prompt, request_):
    typed, injected = split_prompt(prompt)
    assert (typed, bool(injected)) == (request_ or prompt, bool(request_))


def test_hostile_text_stays_text(machine, browser):
    session = Scripted(f"/work/{HOSTILE}", path=machine.project / "s.jsonl", session="<script>alert(1)</script>")
    session.prompt(HOSTILE)
    session.call(HOSTILE, {"x": HOSTILE}, HOSTILE, HOSTILE)
    session.edit(HOSTILE, HOSTILE, HOSTILE * 2)
    session.bash(f"pytest -q # {HOSTILE}", f"{HOSTILE}\n{RED}", code=1)
    session.stop(f"All tests pass {HOSTILE}\n\n```{HOSTILE}\n{HOSTILE}\n```\n\n`{HOSTILE}`\n\nAll tests pass.")
    browser.open(saved(page_of(session.path)))
    assert (
        browser.value("document.querySelectorAll('script, img, svg, [onclick], [href]:not([href^=\"#\"])').length") == 0
    )
    assert browser.value("document.title").startswith("FLAGGED")
    assert browser.value("document.querySelector('.prompt').textContent") == HOSTILE
    assert len(browser.seen("Network.requestWillBeSent")) == 1, "only the page itself is loaded"


def test_light_dark_and_narrow(machine, browser):
    page = saved(page_of(*install_captures(machine, "d_subagent_foreground")))
    brightness = {}
    for scheme in ("light", "dark"):
        browser.open(page, width=360, scheme=scheme)
        assert browser.value("document.documentElement.scrollWidth <= 360")
        colour = browser.value("getComputedStyle(document.body).backgroundColor")
        brightness[scheme] = int(re.search(r"\d+", colour)[0])
    assert brightness["dark"] < 60 < 200 < brightness["light"]
    assert "pytest" in browser.value("document.querySelector('.call + .subagent .call').innerText")
    assert "$" in browser.value("document.querySelector('.turn .about').innerText")


@pytest.mark.parametrize("path", CAPTURED_SESSIONS, ids=lambda path: path.name[-14:])
def test_every_capture_shows_each_call_once_and_every_link_lands(path):
    page = page_of(path)
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r' href="#([^"]+)"', page)) <= set(anchors)
    assert page.count('class="outcome">failed<') == int(re.search(r"calls?, (\d+) failed</li>", page)[1])
    with Library() as library:
        assert sum(name.startswith("call-") for name in anchors) == len(library.load(library.locate(str(path))).calls)


def test_without_excerpts_nothing_of_the_session_is_left(machine):
    session = Scripted("/zebra", path=machine.project / "s.jsonl", session="zebra")
    session.prompt("zebra")
    session.call("mcp__zebra__run", {"zebra": "zebra"}, "zebra", "zebra")
    session.call("Agent", {"description": "zebra"}, {"status": "completed", "agentId": "zebra"}, "zebra")
    session.edit("zebra.py", "zebra", "zebras")
    session.bash("ZEBRA=zebra pytest -q", f"zebra\n{RED}", code=1)
    session.stop("Done. I updated zebra.py, for zebra. All tests pass.")
    assert "zebra" in page_of(session.path)
    bare = page_of(session.path, excerpts=False)
    assert not re.search("zebra|pytest|sonnet|1 failed, 9", bare)
    assert "The latest matching call failed." in bare


def test_no_secret_or_escape_is_shown(session):
    session.prompt(ALL_SECRETS)
    session.call("mcp__vault__put", {"value": ALL_SECRETS}, "", "")
    session.bash(f"pytest {ALL_SECRETS}", f"\x1b[31m{ALL_SECRETS}\n.\n{RED}", code=1)
    session.stop(f"All tests pass.\n\n{ALL_SECRETS}")
    page = page_of(session.path)
    assert [planted.name for planted in SECRETS if planted.leaks_into(page)] == []
    assert "\x1b" not in page


def test_a_recorded_turn_shows_its_patch(machine):
    (machine.project / "a.py").write_text("limit = 1 < 2\n")
    machine.git("init")
    machine.install()
    session = Scripted.on(machine)
    session.prompt("Raise it.")
    session.edit("a.py", "1 <", "3 <", really=True)
    session.bash("pytest -q", GREEN)
    session.stop("All tests pass.")
    machine.run("report", session.id, "--html", "../report.html", code=0)
    page = (machine.root / "report.html").read_text()
    assert '<span class="removed">-limit = 1 &lt; 2' in page
    assert '<span class="added">+limit = 3 &lt; 2' in page


@pytest.mark.parametrize(
    ("message", "marked"),
    [
        (
            "I will check that all tests pass. Now all tests pass.",
            r"that all tests pass\. [^<]*<a[^>]*>(Now )?all tests",
        ),
        ("- I updated [`a.py`](/work/a.py) today", r"<a[^>]*><code>a\.py"),
        ("| Check | Result |\n|---|---|\n| Tests | 12 passed |", r"<td><a[^>]*>12 passed<span"),
    ],
)
def test_a_claim_is_marked_where_it_is_made(message, marked):
    (claim,) = read_account(message).claims
    remark = Remark("claim-1", "good", "EVIDENCED", "", "", "")
    assert re.search(marked, render_message(message, [Place(claim.start, claim.text, remark)]))
