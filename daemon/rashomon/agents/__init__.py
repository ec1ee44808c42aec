"""All that is specific to one client. Each has a folder here and a row in AGENTS."""

from rashomon.agents.base import Agent
from rashomon.agents.claude_code import CLAUDE_CODE
from rashomon.agents.codex import CODEX
from rashomon.agents.copilot import COPILOT
from rashomon.agents.gemini import GEMINI

__all__ = ["AGENTS", "REPLACING_TOOLS", "RESUMING_TOOLS", "Agent"]

AGENTS: dict[str, Agent] = {agent.name: agent for agent in (CLAUDE_CODE, CODEX, COPILOT, GEMINI)}
REPLACING_TOOLS = frozenset(tool for agent in AGENTS.values() for tool in agent.replacing_tools)
RESUMING_TOOLS = frozenset(tool for agent in AGENTS.values() for tool in agent.resuming_tools)
