"""A message as sentences, with what its headings and lead-ins say about each line."""

from functools import cached_property
from itertools import pairwise

from rashomon.claims.extract.clauses import Sentence, split_sentences
from rashomon.claims.extract.inline import Words
from rashomon.claims.extract.language import Language, Sense
from rashomon.claims.extract.markdown import Line, Role, split_lines

# The first that fits wins.
LEADS = (
    Sense.LEADS_NOTHING,
    Sense.LEADS_PASSED,
    Sense.LEADS_RAN,
    Sense.LEADS_CREATED,
    Sense.LEADS_DELETED,
    Sense.LEADS_UPDATED,
    Sense.LEADS_OTHERS,
    Sense.LEADS_ASIDE,
    Sense.LEADS_CHANGES,
    Sense.LEADS_SUMMARY,
)
FILE_LEADS = (Sense.LEADS_CREATED, Sense.LEADS_DELETED, Sense.LEADS_UPDATED)
CHANGE_LEADS = (*FILE_LEADS, Sense.LEADS_CHANGES)


class Passage:
    def __init__(self, text: str, languages: list[Language]) -> None:
        self.text = text
        self.lines = split_lines(text)
        self._following = dict(pairwise(self.lines))
        self.languages = languages
        self._sentences: dict[Line, list[Sentence]] = {}
        self._leads: dict[Line, Sense | None] = {}

    def sentences(self, line: Line) -> list[Sentence]:
        """Each sentence comes once for each language of the message."""
        if (sentences := self._sentences.get(line)) is None:
            words = Words(self.text, line.start, line.end)
            sentences = self._sentences[line] = [
                Sentence(words, start, end, language, self.is_report)
                for start, end in split_sentences(words.text)
                for language in self.languages
            ]
        return sentences

    @cached_property
    def genre(self) -> Sense | None:
        """REPORT, PROPOSAL or REVIEW, if the message shows which. Its opening counts for most."""
        lines = [line for line in self.lines if line.role is not Role.CODE]
        if (opening := self._other_genre(lines[:1])) or self.opens_as_report:
            return opening or Sense.REPORT
        titles = [line for line in lines if line.role is Role.HEADING or (line.role is Role.PROSE and line.children)]
        reports = (self._says(line, Sense.REPORT) or self.introduces(line) in FILE_LEADS for line in lines)
        return self._other_genre(titles + lines[-3:]) or (Sense.REPORT if any(reports) else None)

    @cached_property
    def opens_as_report(self) -> bool:
        return any(self._says(line, sense) for line in self.lines[:1] for sense in (Sense.REPORT, Sense.SUCCESS))

    def is_report(self) -> bool:
        return self.genre is Sense.REPORT

    def _other_genre(self, lines: list[Line]) -> Sense | None:
        sentences = [sentence for line in lines for sentence in self.sentences(line)]
        return next((genre for genre in (Sense.PROPOSAL, Sense.REVIEW) for each in sentences if each.find(genre)), None)

    def _says(self, line: Line, sense: Sense) -> bool:
        return any(each.asserted(sense) for each in self.sentences(line)) and not self.is_set_aside(line)

    def closing(self, line: Line) -> list[Sentence]:
        """The last sentence of a line, which is the one that introduces what follows."""
        return self.sentences(line)[-len(self.languages) :]

    def around(self, line: Line, index: int) -> list[Sentence]:
        """The sentences next to one, and those of the next list item if it ends its own."""
        sentences, step = self.sentences(line), len(self.languages)
        nearby = sentences[max(index - step, 0) : index + step + 1]
        following = self._following.get(line)
        if following and index + step >= len(sentences) and line.role is following.role is Role.ITEM:
            nearby += self.sentences(following)[:step]
        return nearby

    def introduces(self, line: Line) -> Sense | None:
        if line not in self._leads:
            closing = self.closing(line)
            leads = (lead for lead in LEADS for last in closing if lead in last.cued and _leads(last, lead))
            self._leads[line] = next(leads, None)
        return self._leads[line]

    def lead(self, line: Line) -> Sense | None:
        """What the nearest lead-in that says anything says about this line."""
        parent = line.parent
        while parent and not self.introduces(parent):
            parent = parent.parent
        return self.introduces(parent) if parent else None

    def is_set_aside(self, line: Line) -> bool:
        """Whether the line is an entry in a plan, an example or a list of what is not done."""
        opening = self.text[line.start : line.start + 3]
        if opening == "[ ]" or opening.startswith(("☐", "⬜", "⏳")):
            return True
        if opening.lower() == "[x]" or line.role is Role.PROSE:
            return False
        return self.is_under_plan(line)

    def is_doubtful(self, line: Line) -> bool:
        """Whether the line may belong to a plan above it."""
        return line.role is Role.PROSE and self.is_under_plan(line) and not _follows_list(line)

    def is_about_others(self, line: Line) -> bool:
        """Whether the line tells what a commit or someone else did, in a message that reports no work of its own."""
        return self.lead(line) is Sense.LEADS_OTHERS and not self.opens_as_report

    def is_elsewhere(self, line: Line) -> bool:
        """Whether the line is an entry under a lead-in about CI or another program's results."""
        above = self.closing(line.parent) if line.parent and line.role is not Role.PROSE else []
        return any(last.find(Sense.ELSEWHERE) for last in above)

    def is_under_plan(self, line: Line) -> bool:
        parent = line.parent
        while parent and self.introduces(parent) is not Sense.LEADS_NOTHING:
            parent = parent.parent
        return parent is not None


def _follows_list(line: Line) -> bool:
    """Prose after a section's list has usually left that section's subject."""
    return line.parent is not None and line.parent.children[0].role is Role.ITEM


def _leads(sentence: Sentence, lead: Sense) -> bool:
    return bool(sentence.find(lead) if lead is Sense.LEADS_NOTHING else sentence.asserted(lead))
