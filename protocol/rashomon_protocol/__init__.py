"""What the shim, the daemon, the store and the CLI say to each other."""

__version__ = "0.2.0"
