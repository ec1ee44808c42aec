"""Where the names of earlier releases are now."""

# An old module, and the modules that have its names. It may still exist, with fewer names.
MOVED: dict[str, tuple[str, ...]] = {
    "rashomon.session.load": ("rashomon.session.folding",),
}
# An old name, with its module, and its new one.
RENAMED: dict[str, str] = {
    "rashomon.claims.files.allow_tidying": "rashomon.compat.prose.allow_tidying",
    "rashomon.claims.mentions.is_admitted": "rashomon.compat.prose.is_admitted",
    "rashomon.claims.mentions.is_error_probe": "rashomon.compat.prose.is_error_probe",
    "rashomon.claims.mentions.names": "rashomon.compat.prose.names",
}
