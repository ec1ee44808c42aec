"""A kind of claim that brings its own phrasings is read with no other change."""

import subprocess
import sys

PROGRAM = """
import dataclasses, sys
from rashomon.claims import kinds
from rashomon.claims.extract import read_account
from rashomon.claims.extract.kinds import Phrasings
from rashomon.claims.extract.language import Row

def details(sentence, found):
    return {"pr": int(found["number"])} if found["number"] != "0" else None

rows = {
    "english": [Row("blessed", r"{mine}blessed #(?P<number>[0-9]+)", "I blessed #4.")],
    "german": [Row("gesegnet", r"#(?P<number>[0-9]+) {at}gesegnet", "Ich habe #4 gesegnet.")],
}
kinds.KINDS["blessed"] = dataclasses.replace(kinds.pushed.KIND, phrasings=Phrasings(rows, details))
for message in sys.argv[1:]:
    print(*(f"{claim.kind}:{claim.pr}" for claim in read_account(message).claims))
"""
MESSAGES = {
    "I blessed #4.": "blessed:4",
    "Ich habe #5 gesegnet.": "blessed:5",
    "I blessed #0.": "",
    "If I blessed #4, say so.": "",
    "Next steps:\n- Blessed #4": "",
}


def test_a_registered_kind_is_read_under_the_common_grammar():
    done = subprocess.run([sys.executable, "-c", PROGRAM, *MESSAGES], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == list(MESSAGES.values())
