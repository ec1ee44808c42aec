"""Reads what a message claims, from its text alone.

`markdown` finds the lines and what introduces them, `inline` turns paths, commands and hashes into marks, and
`clauses` knows how far a negation or a condition reaches. `checks`, `git` and `files` then apply the phrasings in
`languages`, and `kinds` those that further kinds of claim bring. `placing` weighs where a claim stands, and `signs`
adds what qualifies a claim.
"""

from rashomon.claims.extract.account import read_account, read_commit_text
from rashomon.claims.extract.signs import read_remark, read_request

__all__ = ["read_account", "read_commit_text", "read_remark", "read_request"]
