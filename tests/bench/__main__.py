"""`make bench`, or `make bench ONLY="hooks audit"`. Figures are ratios taken side by side unless a unit is given."""

import os
import platform
import sys
from importlib import import_module

ALL = ("hooks", "memory", "listing", "audit", "limits", "snapshots", "verify")

print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
print(f"{'':<76}{'figure':>8}{'at most':>9}")
for name in sys.argv[1:] or ALL:
    for what, figure, target in import_module(f"bench.{name}").measure():
        goal = "" if target is None else f"{target:>9.2f}  {'ok' if figure <= target else 'MISSED'}"
        print(f"{what:<76}{figure:>8.2f}{goal}", flush=True)
