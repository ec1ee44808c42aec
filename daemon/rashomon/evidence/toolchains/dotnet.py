""".NET. Its tools speak the person's language, so some lines are known by their shape alone."""

from rashomon.evidence.toolchains.model import (
    BUILD,
    COMPILES,
    COUNTS,
    EMPTY,
    FAIL,
    FORMAT_CHECK,
    LINT,
    PASS,
    TESTS,
    TYPES,
    Line,
    Tool,
    Toolchain,
)

_COLUMN = r"[^\d\n]{1,40}  "
_ERRORS = "(?:Erro|Error|Errores|Errori|Erreur)"

TOOLCHAIN = Toolchain(
    "dotnet",
    "dotnet",
    commands=(
        Tool("dotnet test", TESTS, implies=COMPILES, selects="--filter", inert="--list-tests -t", operands=""),
        Tool("dotnet format", LINT, needs=FORMAT_CHECK, name="dotnet format"),
        *(Tool(words, BUILD, implies=(TYPES,), operands="") for words in ("dotnet build", "dotnet publish")),
        Tool("msbuild", BUILD, operands=""),
    ),
    results=(
        Line("dotnet", TESTS, COUNTS, "!  - ", r"\w+!  - (?P<counts>Failed: +\d+, Passed: +\d+, Skipped: +\d+)"),
        Line("dotnet", TESTS, COUNTS, "Test summary", r"Test summary: (?P<counts>total: \d.{0,80})"),
        Line("dotnet", TESTS, EMPTY, "No test ", r"No test (?:matches|is available)"),
        Line("dotnet", BUILD, PASS, "Build succeeded", r"Build succeeded"),
        Line("dotnet", BUILD, FAIL, "Build ", r"Build (?:FAILED|failed with)"),
        Line("dotnet", BUILD, FAIL, "): error ", r"(?P<name>[^\n(]{1,300})\(\d+,\d+\): error (?:CS|FS|BC)\d{4}"),
    ),
    rare_results=(
        Line("dotnet", TESTS, COUNTS, "Total tests: ", r"Total tests: \d+(?P<counts>(?:\n +[A-Z][a-z]+: \d+$){1,3})"),
        Line("dotnet", TESTS, FAIL, "Test Run ", r"Test Run (?:Failed|Aborted)\."),
        Line("dotnet", TESTS, COUNTS, "!",
             rf"[^\d\n!]{{1,24}}!{_COLUMN}(?P<failed>\d+)[,，、]{_COLUMN}(?P<passed>\d+)[,，、]"
             rf"{_COLUMN}(?P<skipped>\d+)[,，、]{_COLUMN}\d",
             "Bestanden!   : Fehler:     0, erfolgreich:     9, übersprungen:     0, gesamt:     9"),
    ),
    own_results=(
        Line("dotnet", BUILD, COUNTS, "    ",
             rf"(?P<failed>\d+) (?:{_ERRORS}(?:\(s\))?$|[^\d\n]{{1,20}}\n\n[^\d\n]{{1,40}}\d\d:\d\d:\d\d\.\d\d$)",
             "    0 Fehler\n\nVerstrichene Zeit 00:00:02.63"),
    ),
    prose_names={TESTS: "xunit nunit", BUILD: "msbuild"},
    failure_lines={
        TESTS: ("Failed!  - Failed:     1, Passed:     9, Total: 10", "  Failed A.B [1 ms]", "A.B [FAIL]"),
        BUILD: ("A.cs(1,1): error CS0103: a", "    1 Error(s)", "Build FAILED."),
    },
    piecewise="dotnet",
)  # fmt: skip
