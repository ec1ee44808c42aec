"""Checks what a coding agent says it did against a record of what it did. `rashomon.api` is the Python interface."""

from rashomon.compat import forward_old_names

forward_old_names()
