"""A made-up secret of every kind that is redacted, to plant in sessions."""

from typing import NamedTuple

from rashomon_store.redact import PATTERNS


class Planted(NamedTuple):
    name: str
    text: str
    secret: str

    def leaks_into(self, shown):
        """Whether any eight characters of it are there."""
        secret = self.secret.partition("\n")[0]
        return any(secret[at : at + 8] in shown for at in range(len(secret) - 7))


SECRETS = [Planted(pattern.name, "".join(pattern.example), pattern.example[pattern.secret]) for pattern in PATTERNS]
SECRETS += [
    Planted("secret", shape.format(secret), secret)
    for shape, secret in [
        ('"db_password": "{}"', "correct horse battery"),
        ("DB_PASSWORD={}", "w1ld&(card)-Gecko"),
        ("export AWS_SECRET_ACCESS_KEY={}", "vB7mKZq81/hT2yDHn4aP9sE3uJ6fGiLw0cXr5+Qe"),
        ("deploy --password {}", "Sl0wGreyHeron-3"),
    ]
]
ALL_SECRETS = "\n.\n".join(planted.text for planted in reversed(SECRETS))
