"""Keeping a long session's memory bounded: digest each call, then drop the bulk of old ones."""

from rashomon.claims.auditor import Auditor
from rashomon.config import Config
from rashomon.session.builder import SessionBuilder
from rashomon.session.model import Call


class Digester:
    def __init__(
        self, builder: SessionBuilder, config: Config, keep_whole: int, has_file: bool, keep_text: int | None = None
    ) -> None:
        """The calls behind the last `keep_whole` changes stay whole, since the other source may yet add to them.

        Those before the last `keep_text` changes lose their text altogether, so they can no longer be shown.
        """
        self.builder, self.keep_whole = builder, keep_whole
        self.auditor = Auditor(builder.session, config)
        self.has_file = has_file
        self.keep_text = keep_text
        self._shed = self._stripped = 0

    def catch_up(self) -> None:
        self.auditor.catch_up()
        touched = self.builder.session.touched
        old = max(self._shed, len(touched) - self.keep_whole)
        for call in touched[self._shed : old]:
            if self._is_settled(call):
                self.builder.shed(call)
        self._shed = old
        if self.keep_text is not None and (older := len(touched) - self.keep_text) > self._stripped:
            for call in filter(self._is_settled, touched[self._stripped : older]):
                self.builder.strip(call)
            self._stripped = older

    def _is_settled(self, call: Call) -> bool:
        """The file's lines can come long after spooled hooks, and the call is then digested again."""
        return not (self.has_file and call.live and call.result_line is None)
