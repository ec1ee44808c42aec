import os

import msgspec

from rashomon.cli.common import JsonOption, print_json, tilde
from rashomon.config import PROJECT_FILE, load
from rashomon_protocol.paths import config_file


def _set_only(value: object) -> object:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _set_only(item) for key, item in value.items() if item is not None}
    return value


def config(as_json: JsonOption = False) -> None:
    """Show the settings in force here, and the files they come from."""
    loaded, user = load(os.getcwd()), config_file()
    settings = msgspec.to_builtins(loaded.config)
    if otlp := settings["otlp"]:
        otlp["headers"] = dict.fromkeys(otlp["headers"], "[REDACTED]")
    if as_json:
        print_json(
            {**settings, "user_file": str(user), "files": list(map(str, loaded.files)), "ignored": loaded.ignored}
        )
        return
    import tomlkit

    from rashomon.text import printable

    project = next((tilde(path) for path in loaded.files if path != user), f"{PROJECT_FILE} (none here)")
    lines = [f"# user:    {tilde(user)}{'' if user in loaded.files else ' (none yet)'}", f"# project: {project}"]
    lines += [f"# ignored: {key} (a project's file cannot set it)" for key in loaded.ignored]
    print(
        printable(
            "\n".join(
                [
                    *lines,
                    "",
                    tomlkit.dumps({key: _set_only(table) for key, table in settings.items() if table is not None}),
                ]
            )
        ),
        end="",
    )
