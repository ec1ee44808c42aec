"""Runs the real GitHub Copilot CLI against a scripted model, offline. offline_client.py describes the script."""

import json
import sys
import time
import uuid
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent))

from support.offline_client import DUMMY_KEY, main

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


def user_text(body):
    contents = [m["content"] for m in body.get("messages", []) if m["role"] == "user"]
    return "\n".join(c if isinstance(c, str) else "\n".join(p.get("text", "") for p in c) for c in contents)


def has_tools(body):
    return bool(body.get("tools"))


def render(turn, path, body):
    """The content type and body of a Chat Completions answer."""
    message = {"role": "assistant", "content": turn.get("text")}
    for index, tool in enumerate(turn.get("tools", [])):
        message.setdefault("tool_calls", []).append(
            {
                "index": index,
                "id": tool.get("id", f"call_{uuid.uuid4().hex[:12]}"),
                "type": "function",
                "function": {"name": tool["name"], "arguments": json.dumps(tool["input"])},
            }
        )
    head = {"id": f"chatcmpl-{uuid.uuid4().hex[:12]}", "created": int(time.time()), "model": body.get("model")}
    end = {"index": 0, "finish_reason": "tool_calls" if turn.get("tools") else "stop"}
    usage = USAGE | turn.get("usage", {})
    if not body.get("stream"):
        whole = {"object": "chat.completion", "choices": [end | {"message": message}], "usage": usage}
        return "application/json", json.dumps(head | whole)
    chunks = [{"choices": [{"index": 0, "delta": message}]}, {"choices": [end | {"delta": {}}], "usage": usage}]
    lines = [json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks]
    return "text/event-stream", "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"])


def configure(home, url, asks):
    """The client's variables. Offline mode turns off sign-in, telemetry and GitHub's own tools."""
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_ALLOW_ALL": "false" if asks else "true",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
        "COPILOT_MODEL": "scripted",
    }


def arguments(prompt, asks):
    return ["--disable-client-telemetry", *(["--output-format", "json", "-p", prompt] if prompt else [])]


if __name__ == "__main__":
    sys.exit(main(sys.modules[__name__], sys.argv[1:]))
