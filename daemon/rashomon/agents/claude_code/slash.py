"""`/rashomon`: a command file, and a hook that answers in its place, so that the model is never asked."""

import re

from rashomon.agents.hook_setup import OWN_FILE, SlashCommand

NAME = "rashomon"
_TYPED = re.compile(rf"\s{{0,9}}/{NAME}(?:\s|\Z)")
EVENT = "UserPromptExpansion"


def is_typed(prompt: str) -> bool:
    return bool(_TYPED.match(prompt))


def _reply(text: str) -> dict[str, object]:
    """A block is shown to the person alone. The model would later see the reason for a stop."""
    quietly = {"hookEventName": EVENT, "suppressOriginalPrompt": True}
    return {"decision": "block", "reason": text, "hookSpecificOutput": quietly}


SLASH_COMMAND = SlashCommand(
    name=NAME,
    file=f"commands/{NAME}.md",
    text=f"""\
---
description: The last turn's claims and their evidence, from rashomon's record
argument-hint: "[verify | dismiss]"
disable-model-invocation: true
---
<!-- {OWN_FILE}. A hook answers this command; the text below is used only if it does not. -->
Say only this, and use no tool: "rashomon's hook did not answer. Run `rashomon doctor` in a terminal."
""",
    event=EVENT,
    reply=_reply,
)
