"""Runs the real Gemini CLI against a scripted model, offline. offline_client.py describes the script."""

import json
import sys
import uuid
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent))

from support.offline_client import DUMMY_KEY, main

USAGE = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}


def user_text(body):
    return "\n".join(p.get("text", "") for c in body.get("contents", []) if c["role"] == "user" for p in c["parts"])


def has_tools(body):
    return any(tool.get("functionDeclarations") for tool in body.get("tools", []))


def render(turn, path, body):
    """The content type and body of a generateContent answer."""
    if ":countTokens" in path:
        return "application/json", json.dumps({"totalTokens": 100})
    parts = [{"text": turn["text"]}] if "text" in turn else []
    for tool in turn.get("tools", []):
        call = {"name": tool["name"], "args": tool["input"], "id": tool.get("id", uuid.uuid4().hex[:8])}
        parts.append({"functionCall": call, "thoughtSignature": "c2ln"})
    answer = json.dumps(
        {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": USAGE | turn.get("usage", {}),
            "responseId": uuid.uuid4().hex,
            "modelVersion": path.rpartition("/")[2].partition(":")[0],
        }
    )
    return ("text/event-stream", f"data: {answer}\n\n") if "stream" in path else ("application/json", answer)


def configure(home, url, asks):
    """Add the offline settings to the home's own, and return the client's variables."""
    file = home / ".gemini/settings.json"
    file.parent.mkdir(exist_ok=True)
    settings = json.loads(file.read_text()) if file.exists() else {}
    for section, values in {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }.items():
        settings.setdefault(section, {}).update(values)
    file.write_text(json.dumps(settings, indent=2))
    return {
        "GEMINI_API_KEY": DUMMY_KEY,
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_MODEL": "gemini-2.5-pro",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def arguments(prompt, asks):
    return [
        "--approval-mode",
        "default" if asks else "yolo",
        *(["--output-format", "stream-json", "-p", prompt] if prompt else []),
    ]


if __name__ == "__main__":
    sys.exit(main(sys.modules[__name__], sys.argv[1:]))
