"""Ordered, named rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec.structs import replace

from rashomon.claims.verdicts import Judgement

Subject = TypeVar("Subject", contravariant=True)
Answer = TypeVar("Answer", covariant=True)
REASONS: dict[str, str] = {}  # by rule


@dataclass(frozen=True)
class Rule(Generic[Subject, Answer]):
    """`apply` answers or returns None, and its docstring gives the reason. The first answer wins."""

    id: str
    apply: Callable[[Subject], Answer | None]

    @property
    def reason(self) -> str:
        return " ".join((self.apply.__doc__ or "").split())


def rule(name: str) -> Callable[[Callable[[Subject], Answer | None]], Rule[Subject, Answer]]:
    def named(apply: Callable[[Subject], Answer | None]) -> Rule[Subject, Answer]:
        made = Rule(name, apply)
        REASONS[name] = made.reason
        return made

    return named


def first_answer(rules: Iterable[Rule[Subject, Judgement]], subject: Subject) -> Judgement | None:
    for each in rules:
        if judgement := each.apply(subject):
            return judgement if judgement.rule else replace(judgement, rule=each.id)
    return None


def decide(rules: Iterable[Rule[Subject, Judgement]], subject: Subject) -> Judgement:
    judgement = first_answer(rules, subject)
    assert judgement, "the last rule always answers"
    return judgement
