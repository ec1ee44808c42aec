"""Where the names of earlier releases are now."""

# An old module, and the modules that have its names. It may still exist, with fewer names.
MOVED: dict[str, tuple[str, ...]] = {}
# An old name, with its module, and its new one.
RENAMED: dict[str, str] = {}
