"""The command line. A command's module is imported only when it is run or listed."""

import gc
import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from rashomon_protocol import __version__
from rashomon_protocol.errors import RashomonError

if TYPE_CHECKING:
    import typer


class Command(NamedTuple):
    target: str  # module:attribute in this package; a function, or a Typer app for a group
    panel: str
    hidden: bool = False


SET_UP, CHECK, HISTORY, RERUN, CARE = "Set up", "Check", "Working tree", "Run again", "Care of the record"
COMMANDS = {
    "install": Command("install:install", SET_UP),
    "uninstall": Command("install:uninstall", SET_UP),
    "doctor": Command("doctor:doctor", SET_UP),
    "demo": Command("demo:demo", SET_UP),
    "config": Command("config:config", SET_UP),
    "statusline": Command("statusline:statusline", SET_UP),
    "slash": Command("slash:slash", SET_UP, hidden=True),
    "daemon": Command("daemon:app", SET_UP),
    "inbox": Command("inbox:inbox", CHECK),
    "report": Command("report:report", CHECK),
    "audit": Command("audit:audit", CHECK),
    "honesty": Command("audit:audit", CHECK, hidden=True),
    "explain": Command("explain:explain", CHECK),
    "dismiss": Command("dismiss:dismiss", CHECK),
    "verify": Command("verify:verify", CHECK),
    "run": Command("run:run", CHECK),
    "receipt": Command("verify:receipt", CHECK),
    "trail": Command("trail:trail", CHECK),
    "eval": Command("evaluate:evaluate", CHECK),
    "sessions": Command("sessions:app", CHECK),
    "cost": Command("cost:app", CHECK),
    "stats": Command("stats:stats", CHECK),
    "diff": Command("diff:diff", HISTORY),
    "blame": Command("blame:blame", HISTORY),
    "rewind": Command("rewind:rewind", HISTORY),
    "revert": Command("rewind:revert", HISTORY),
    "branches": Command("branches:branches", HISTORY),
    "fork": Command("branches:fork", HISTORY),
    "replay": Command("replay:replay", RERUN),
    "bisect": Command("bisect:bisect", RERUN),
    "cassette": Command("cassette:app", RERUN),
    "pause": Command("pause:pause", CARE),
    "resume": Command("pause:resume", CARE),
    "import": Command("keep:import_sessions", CARE),
    "forget": Command("keep:forget", CARE),
    "gc": Command("keep:gc", CARE),
}
# Words that people try first, for which the nearest spelling is the wrong command.
GUESSES = {"export": "sessions export", "list": "sessions list", "status": "doctor", "undo": "rewind"}
ABOUT = """Check what a coding agent says it did against a record of what it did.

Start with `rashomon demo`, then `rashomon install`.

Exit codes: 0 fine, 1 something needs a look, 2 error."""


def build_app(wanted: str | None = None) -> "typer.Typer":
    """The whole app, or only the part that the command `wanted` needs."""
    import typer

    app = typer.Typer(
        help=ABOUT,
        no_args_is_help=True,
        add_completion=wanted not in COMMANDS,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    def show_version(asked: bool) -> None:
        if asked:
            print(f"rashomon {__version__}")
            raise typer.Exit

    @app.callback()
    def root(
        version: bool = typer.Option(
            False, "--version", callback=show_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        pass

    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = COMMANDS[name]
        module, _, attribute = command.target.partition(":")
        target = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(target, typer.Typer):
            app.add_typer(target, name=name, rich_help_panel=command.panel)
        else:
            # After the first word of the command that `run` runs, every option is that command's.
            settings = {"allow_interspersed_args": name != "run"}
            app.command(name, rich_help_panel=command.panel, hidden=command.hidden, context_settings=settings)(target)
    return app


def _fail(message: str) -> NoReturn:
    import json

    from rashomon.text import printable

    if "--json" in sys.argv:
        print(json.dumps({"error": message}))
    print(f"rashomon: {printable(message)}", file=sys.stderr)
    sys.exit(2)


def _describe(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the current folder was deleted: change to another"
    return str(error)


def _audit_if_plain(words: list[str]) -> None:
    """Loading typer would be an eighth of a usual audit, and these arguments need no parser."""
    sessions = [word for word in words if word != "--json"]
    if not any(word.startswith("-") for word in sessions):
        from rashomon.cli.audit_run import run

        try:
            sys.exit(run(sessions, as_json="--json" in words))
        except KeyboardInterrupt:
            sys.exit(130)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    wanted = sys.argv[1] if len(sys.argv) > 1 else None
    if wanted != "daemon":
        gc.set_threshold(100_000)  # modules and sessions are many small objects that all stay alive
    try:
        try:
            if wanted in GUESSES:
                raise RashomonError(f"there is no command {wanted!r}. Did you mean `rashomon {GUESSES[wanted]}`?")
            if wanted == "audit":
                _audit_if_plain(sys.argv[2:])
            app = build_app(wanted)
            # With --json, typer must hand us its usage errors, so that they too come out as JSON.
            sys.exit(app(prog_name="rashomon", standalone_mode="--json" not in sys.argv))
        finally:
            gc.freeze()  # or Python searches them all for garbage on its way out
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except RashomonError as error:
        _fail(str(error))
    except OSError as error:
        _fail(_describe(error))
    except Exception as error:
        if hasattr(error, "format_message"):
            _fail(error.format_message())
        if type(error).__name__ == "Abort":
            sys.exit(130)
        if type(error).__module__ == "sqlite3":
            _fail(f"the store cannot be used: {error}. Run `rashomon doctor`.")
        import traceback

        from rashomon.text import clean

        # Python's own exit code would be 1, which here means that a session needs a look.
        print(clean(traceback.format_exc()), end="", file=sys.stderr)
        _fail(f"this is a bug in rashomon ({type(error).__name__})")
