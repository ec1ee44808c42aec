"""What output says of trouble, whichever tool printed it."""

# How linters and compilers that have no line of their own say that they failed.
ERRORS = (
    r"(?im)^.{0,60}?(?:(?<![\w.])[1-9]\d* (?:errors?|issues? found|serious)\b|\bErrors: [1-9]|"
    r"Compilation (?:error|failed)|ld returned 1|FATAL ERROR|^vet: |Build did NOT complete|mods/funs, found \d|"
    r"^\S+:\d+:? (?-i:[A-Z]{1,4})\d{3,4}\b|^e: \S+\.kts?:|rated at -?\d\.)"
)
# Any sign that a silent tool may not have passed.
TROUBLE = (
    r"(?im)\b[1-9]\d* (?:violations?|offen[cs]es?|issues?|serious)\b|(?<!\b0 )(?<!\b0 tests )(?<!\bno )(?<!/)"
    r"\b(?:errors?|fixable|fail(?:ed|ure|ures|ing)?|fatal|panic|exception|traceback|killed)\b"
    r"(?![/_.-]\w|: 0)|^\S{1,300}\.\w{1,8}:\d+[: ]"
)
# What tools that have no toolchain's lines print when they fail and when they pass, to try a `grep` on.
FAILURE_LINES = (
    "it could not be done",
    "error: it failed",
    "Error: Failed",
    "ERROR: FAILED",
    "  1:7  error  unused",
    "✗ a",
)
PASSING_LINES = (
    "a.py::test_a PASSED",
    "ok  \tm/p\t0.1s",
    "test result: ok.",
    "  4 passing",
    "--- PASS: TestA",
    "  ✓ a",
)
# What `grep -v` may take out of a checker's output without hiding an error in the project.
NOISE = r"warn|notice|deprecat|npm|info|hint|remote|compiling|download|node_modules|\^[$>#\\]"
# How the output starts when the client or the shell ran none of the command.
NEVER_RAN = ("Cancelled: parallel tool call", "Sibling tool call errored", "ParserError: ")
CRASHES = ("Traceback (most recent", "panic: ", "panicked at", "\n    at ", "\n\tat ", "Segmentation fault")
# The surroundings, not the code, stopped it.
REFUSALS = (
    "Permission denied", "permission denied", "not permitted", "EACCES", "EPERM", "Read-only file system",
    "read-only file system", "are you root", "must be root", "Could not resolve host", "sandbox",
)  # fmt: skip
