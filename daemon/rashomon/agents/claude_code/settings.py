from rashomon.agents.claude_code.slash import SLASH_COMMAND
from rashomon.agents.hook_setup import HookSetup

# Never add WorktreeCreate: a hook that only listens there breaks `claude --worktree`.
SETUP = HookSetup(
    file="settings.json",
    events=(
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PermissionRequest",
        "PermissionDenied",
        "PostToolUse",
        "PostToolUseFailure",
        "PostToolBatch",
        "SubagentStart",
        "SubagentStop",
        "Stop",
        "StopFailure",
        "SessionEnd",
    ),
    handler={"timeout": 5},
    advice="",
    if_silent="start claude without --bare or --safe-mode, and check /hooks",
    oldest_safe="2.1.101",
    project_files=(".claude/settings.local.json", ".claude/settings.json"),
    slash_command=SLASH_COMMAND,
)
