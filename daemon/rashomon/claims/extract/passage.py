"""A message as sentences, with what its headings and lead-ins say about each line."""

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
    Sense.LEADS_CHANGES,
)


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
        if line not in self._sentences:
            words = Words(self.text, line.start, line.end)
            self._sentences[line] = [
                Sentence(words, start, end, language)
                for start, end in split_sentences(words.text)
                for language in self.languages
            ]
        return self._sentences[line]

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
            leads = (lead for lead in LEADS for last in self.closing(line) if lead in last.cued and _leads(last, lead))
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
        """Whether the line may belong to a plan above it, or report another program's results."""
        if line.role is Role.PROSE:
            return self.is_under_plan(line) and not _follows_list(line)
        return line.parent is not None and any(last.find(Sense.ELSEWHERE) for last in self.closing(line.parent))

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
