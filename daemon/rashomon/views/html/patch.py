"""A unified diff, split by file and styled by line."""

from rashomon.views.html.parts import FilePatch

MOST_LINES = 400  # of one file
_STYLES = {"+": "added", "-": "removed", "@": "hunk"}
_STATUSES = {"new file": "created", "deleted ": "deleted"}
_HEADERS = ("index ", "--- ", "+++ ")


def styled(lines: list[str]) -> list[tuple[str, str]]:
    shown = [(_STYLES.get(line[:1], ""), line) for line in lines[:MOST_LINES]]
    hidden = len(lines) - len(shown)
    return [*shown, ("hunk", f"… {hidden:,} more lines: see `rashomon diff`")] if hidden else shown


def by_file(patch: str) -> list[FilePatch]:
    files = []
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        names, *lines = section.rstrip("\n").split("\n")
        start = next((index for index, line in enumerate(lines) if line.startswith("@@")), len(lines))
        about, hunks = [line for line in lines[:start] if not line.startswith(_HEADERS)], lines[start:]
        added, removed = (sum(line.startswith(sign) for line in hunks) for sign in "+-")
        path = '"' + names.rpartition(' "b/')[2] if names.endswith('"') else names.rpartition(" b/")[2]
        status = next((_STATUSES[line[:8]] for line in about if line[:8] in _STATUSES), "")
        files.append(FilePatch(path, added, removed, styled(about + hunks), status))
    return files
