"""The one loop that feeds records to a builder, whether they come from a file, the journal or the spool."""

from collections.abc import Iterable, Iterator

from rashomon.session.builder import SessionBuilder
from rashomon_protocol.records import Record

BATCH_RECORDS = 400
BATCH_BYTES = 8 << 20


def fold(builder: SessionBuilder, records: Iterable[Record], batch: int = BATCH_RECORDS) -> Iterator[bool]:
    """Pauses after each batch, so that the caller can digest, shed or stop. It yields True after the last record."""
    count = size = 0
    for record in records:
        builder.feed(record)
        count, size = count + 1, size + len(record.body)
        if count >= batch or size >= BATCH_BYTES:
            count = size = 0
            yield False
    yield True
