"""What a command line runs, and in which order: its syntax, its steps and the flow between them."""

from rashomon.evidence.shell.steps import Step, parse

__all__ = ["Step", "parse"]
