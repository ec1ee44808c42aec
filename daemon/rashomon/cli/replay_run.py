"""A replay from question to summary, as the person sees it."""

import os
import sys
import textwrap
from contextlib import suppress

import msgspec

from rashomon.agents import AGENTS
from rashomon.agents.control import RunOptions, runner
from rashomon.cli.common import confirm, console, print_json
from rashomon.costs.spend import amount, dollars, price_hint, total
from rashomon.record.library import Library
from rashomon.replay.processes import nothing_left_behind
from rashomon.replay.run import Conversation, Played, find_program
from rashomon.replay.script import read_script
from rashomon.replay.stage import Stage, set_stage
from rashomon.server import client
from rashomon.session.model import Call, Session
from rashomon.text import excerpt, plural, printable
from rashomon.views import replay as view
from rashomon.views.words import short_id
from rashomon_protocol.errors import RashomonError
from rashomon_store.journal import SessionKey

INTERRUPTED = 130


def _width() -> int | None:
    """Of the terminal, if progress goes to one."""
    return (os.get_terminal_size(sys.stderr.fileno()).columns or None) if sys.stderr.isatty() else None


def _say(text: str) -> None:
    """On a terminal, lines break between words, so that ids, flags and paths stay whole."""
    text = printable(text)
    if width := _width():
        hanging = " " * (len(text) - len(text.lstrip(" ")) + 2)
        text = textwrap.fill(text, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False)
    print(text, file=sys.stderr, flush=True)


def _progress(start: str = "", text: str = "") -> None:
    if sys.stderr.isatty():
        _say(start + excerpt(text, max(20, (_width() or 100) - len(start))))


def _origin(library: Library, session: Session) -> Session:
    """The session in which the first prompt was given. A fork's own start is too late a tree for it."""
    seen = {session.id}
    with suppress(RashomonError):
        while (parent := session.forked_from) and parent not in seen and any(t.inherited for t in session.branch()):
            seen.add(parent)
            session = library.load(library.locate(parent))
    return session


class Replay:
    def __init__(
        self, selector: str | None, options: RunOptions, max_cost: float | None, timeout: float, send_redacted: bool
    ) -> None:
        self.options, self.max_cost, self.timeout = options, max_cost, timeout
        with Library() as library:
            self.data = library.data
            client.sync(library.data)
            located = library.locate(selector)
            self.session, auditor = library.audit(located)
            self.config = library.config(self.session.cwd)
            self.origin = _origin(library, self.session)
        find_program(self.session.agent)
        runner(self.session.agent).check(options)
        self.script = read_script(located, self.session, send_redacted)
        turns = dict(enumerate(view.accounts(self.session, auditor, self.config).values(), 1))
        self.original = {number: turns.get(number, view.Account()) for number in self.script.prompts}
        self.replayed: dict[int, view.Account] = {}
        self.lines: list[view.TurnLine] = []
        self.unpriced: set[str] = set()

    def play(self, yes: bool) -> int:
        """Returns the exit code."""
        stage = conversation = None
        interrupted = False
        try:
            with nothing_left_behind():
                # What the copy lacks can be a reason to say no, so it is made first.
                stage = set_stage(self.data, self.origin, not self.config.never_records(self.session.cwd))
                self._ask(stage, yes)
                conversation = Conversation(
                    self.session.agent, stage.cwd, self.options, self.config, self.max_cost, self.timeout, stage.rewrite
                )
                _progress(f"Working in {stage.cwd}")
                for number, prompt in self.script.prompts.items():
                    if conversation.spent_its_budget or conversation.interrupted:
                        break
                    self._turn(conversation, number, stage.rewrite(prompt))
        except KeyboardInterrupt:
            interrupted = True
        finally:
            if stage and not conversation:
                stage.discard()
        if stage and conversation:
            self._summarise(stage, conversation)
        if interrupted or (conversation and conversation.interrupted):
            _say("Interrupted. Everything that the replay started has been ended.")
            return INTERRUPTED
        return int(len(self.lines) < len(self.script.prompts) or any(line.error for line in self.lines))

    def _ask(self, stage: Stage, yes: bool) -> None:
        options = self.options
        spend = total((usage for turn in self.original.values() for usage in turn.usage), self.config)
        prompts, title = plural(len(self.script.prompts), "prompt"), AGENTS[self.session.agent].title
        model = excerpt(options.model) if options.model else "the model in your settings"
        _say(f"Replaying {prompts} of session {excerpt(short_id(self.session.id))} through {title}, with {model}.")
        cap = f"It stops at {amount(self.max_cost)}." if self.max_cost else "--max-cost sets a limit."
        _say(f"- This is a live run and costs money (the original: {dollars(spend)}, API-equivalent). {cap}")
        _say("- It runs in a copy of the project. The copy is no sandbox: what it may run can reach all that you can.")
        if not (options.allow or options.permission_mode):
            _say("- Nobody is asked for permission, so what your settings do not allow is refused. --allow gives more.")
        for note in (*stage.notes, *self.script.notes):
            _say(f"- {note}")
        confirm("Run it?", yes)

    def _turn(self, conversation: Conversation, number: int, prompt: str) -> None:
        def show(call: Call) -> None:
            _progress(f"    {'  ' * bool(call.agent_id)}{excerpt(call.tool)} ", call.subject)
            self._announce_unpriced(conversation)

        _progress()
        _progress(f"Turn {number} of {max(self.script.prompts)}: ", prompt)
        played = conversation.say(prompt, show)
        if conversation.interrupted:
            _progress()  # the terminal has echoed ^C
        account = msgspec.structs.replace(self._account(conversation, played), failed=bool(played.error))
        spend = total(account.usage, self.config)
        line = view.turn_line(number, self.script.prompts[number], played, account, conversation.id, spend)
        self.replayed[number] = account
        self.lines.append(line)
        print_json(line)
        sys.stdout.flush()
        for refusal in line.refused:
            _say(f"  Refused for want of permission: {refusal.tool} {refusal.subject} (add {refusal.flag})")
        self._announce_unpriced(conversation)
        if line.error:
            _say(f"  Failed: {excerpt(line.error, 400)} · {dollars(spend)}")
        else:
            _progress(f"  {line.verdict} · {dollars(spend)}")

    def _account(self, conversation: Conversation, played: Played) -> view.Account:
        """Judged as `report` would judge it, with what the hooks saw."""
        if not (conversation.id and played.turn):
            return view.Account()
        client.sync(self.data)
        with Library() as library:
            located = library.at(SessionKey(self.session.agent, conversation.id), conversation.path)
            for source in (located, msgspec.structs.replace(located, file_only=True)):  # recording may be paused
                if account := view.accounts(*library.audit(source), self.config).get(played.turn.id):
                    return account
        return view.Account()

    def _announce_unpriced(self, conversation: Conversation) -> None:
        for model in sorted(conversation.meter.unpriced - self.unpriced):
            self.unpriced.add(model)
            effect = " and does not count toward --max-cost" if self.max_cost else ""
            _say(f"  Usage of {model} is unpriced{effect}. To price it, add to your config: {price_hint(model)}")

    def _summarise(self, stage: Stage, conversation: Conversation) -> None:
        terminal = console(stderr=True)
        terminal.print()
        for part in view.summary(self.original, self.replayed, self.config):
            terminal.print(part)
        if conversation.spent_its_budget and (left := len(self.original) - len(self.replayed)):
            _say(f"--max-cost {amount(self.max_cost or 0)} was reached, with {plural(left, 'prompt')} not run.")
        if advice := view.refusal_advice(self.lines):
            _say(advice)
        if conversation.id:
            _say(f"The replay is a session of its own: rashomon report {excerpt(short_id(conversation.id))}")
        _say(f"Its copy stays in {stage.root}")
