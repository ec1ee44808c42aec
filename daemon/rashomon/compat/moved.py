"""Where the names of earlier releases are now."""

# An old module, and the modules that have its names. It may still exist, with fewer names.
MOVED: dict[str, tuple[str, ...]] = {
    "rashomon.evidence.delivery": (
        "rashomon.evidence.toolchains.git",
        "rashomon.evidence.toolchains.forge",
        "rashomon.evidence.overrides",
        "rashomon.evidence.delivery_commands",
        "rashomon.evidence.delivery_results",
        "rashomon.evidence.facts",
    ),
    "rashomon.evidence.flow": ("rashomon.evidence.shell.flow",),
    "rashomon.evidence.intents": (
        "rashomon.evidence.words",
        "rashomon.evidence.task_names",
        "rashomon.evidence.toolchains",
    ),
    "rashomon.evidence.runs": ("rashomon.evidence.step_record", "rashomon.evidence.facts"),
    "rashomon.evidence.shipping": ("rashomon.evidence.delivery_results",),
    "rashomon.evidence.slight": ("rashomon.evidence.cosmetic_edits",),
    "rashomon.evidence.summary_table": (
        "rashomon.evidence.toolchains.model",
        "rashomon.evidence.toolchains",
        "rashomon.evidence.signs",
    ),
    "rashomon.evidence.syntax": ("rashomon.evidence.shell.syntax",),
    "rashomon.evidence.tools": ("rashomon.evidence.toolchains.model", "rashomon.evidence.toolchains"),
    "rashomon.evidence.window": ("rashomon.evidence.visibility",),
    "rashomon.evidence.words": ("rashomon.evidence.shell.expansion",),
    "rashomon.evidence.wrappers": ("rashomon.evidence.shell.wrappers",),
    "rashomon.claims.asides": ("rashomon.claims.checks.experiments",),
    "rashomon.claims.causes": ("rashomon.claims.freshness.side_effects",),
    "rashomon.claims.checks": ("rashomon.compat.judges",),
    "rashomon.claims.delivery": ("rashomon.compat.judges",),
    "rashomon.claims.files": ("rashomon.compat.judges",),
    "rashomon.claims.mentions": ("rashomon.claims.admissions",),
    "rashomon.claims.staleness": ("rashomon.claims.freshness", "rashomon.compat.judges"),
    "rashomon.claims.suites": ("rashomon.claims.checks.suites", "rashomon.claims.checks.matching"),
    "rashomon.record.ingest": ("rashomon.record.journal_writer",),
    "rashomon.record.intake": ("rashomon.record.journal_entries",),
    "rashomon.session.load": ("rashomon.session.folding",),
}
# An old name, with its module, and its new one.
RENAMED: dict[str, str] = {
    "rashomon.evidence.shipping.Shipping": "rashomon.evidence.delivery_results.Deliveries",
    "rashomon.evidence.window.Window": "rashomon.evidence.visibility.Visibility",
    "rashomon.claims.asides.is_aside": "rashomon.claims.checks.experiments.is_experiment",
    "rashomon.claims.staleness.Staleness": "rashomon.claims.freshness.Freshness",
    "rashomon.claims.files.allow_tidying": "rashomon.compat.prose.allow_tidying",
    "rashomon.claims.mentions.is_admitted": "rashomon.compat.prose.is_admitted",
    "rashomon.claims.mentions.is_error_probe": "rashomon.compat.prose.is_error_probe",
    "rashomon.record.ingest.Ingest": "rashomon.record.journal_writer.JournalWriter",
    "rashomon.record.intake.FileIntake": "rashomon.record.journal_entries.FileEntries",
    "rashomon.claims.mentions.names": "rashomon.compat.prose.names",
}
