"""Posting spans with OpenTelemetry's own exporter, which reads the OTEL_EXPORTER_OTLP_* variables itself."""

import logging
import os
import socket
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from rashomon.collector.spans import Span
from rashomon.config import Otlp
from rashomon.text import excerpt
from rashomon_protocol import __version__
from rashomon_protocol.errors import RashomonError

try:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import Event, ReadableSpan
    from opentelemetry.sdk.trace.export import SpanExportResult
    from opentelemetry.sdk.util.instrumentation import InstrumentationScope
    from opentelemetry.trace import SpanContext, Status, StatusCode, TraceFlags
except ImportError as error:
    raise RashomonError("sending to a collector needs the extra: install rashomon[otlp]") from error

BATCH = 256  # spans; with all their content, that stays under the 4 MB that collectors commonly take
_PATH = "/v1/traces"


class NotSentError(RashomonError):
    pass


def _variable(name: str) -> str:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")


def _traces_url(base: str) -> str:
    try:
        url = urlsplit(base.strip())
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError
    except ValueError:
        raise RashomonError(f"{excerpt(base)!r} is not a collector's URL, such as http://localhost:4318") from None
    return url._replace(path=url.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()


class _Complaints(logging.Handler):
    """The exporter says why it failed only in its log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.said: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.said.append(record.getMessage())


class Sender:
    def __init__(self, settings: Otlp, url: str | None = None) -> None:
        """`url` stands in for the configured endpoint, whose headers no other collector gets."""
        configured = _traces_url(settings.endpoint) if settings.endpoint else None
        endpoint = configured if url is None else _traces_url(url)
        if not (endpoint or _variable("ENDPOINT")):
            raise RashomonError(
                "[otlp] has no endpoint, and the daemon's environment has no OTEL_EXPORTER_OTLP_ENDPOINT"
            )
        if not endpoint and _variable("PROTOCOL") == "grpc":
            raise RashomonError("rashomon speaks OTLP over HTTP, not gRPC: set the endpoint under [otlp]")
        own = settings if configured in (None, endpoint) and (configured or url is None) else Otlp()
        self._complaints = _Complaints()
        logging.getLogger("opentelemetry").addHandler(self._complaints)
        self._exporter = OTLPSpanExporter(
            endpoint,
            certificate_file=own.certificate and os.path.expanduser(own.certificate),
            headers=own.headers or None,
        )
        self._host = urlsplit(endpoint or _variable("ENDPOINT")).netloc.rpartition("@")[2]
        machine = {"host.name": socket.gethostname(), "service.version": __version__}
        named = {
            "service.name": os.environ.get("OTEL_SERVICE_NAME") or "rashomon",
            "service.instance.id": machine["host.name"],
        }
        self._resource = Resource(machine).merge(Resource.create(named))
        self._scope = InstrumentationScope("rashomon", __version__)

    def send(self, spans: Sequence[Span]) -> Iterator[Sequence[Span]]:
        """Yields each batch once the collector has taken it."""
        for start in range(0, len(spans), BATCH):
            batch = spans[start : start + BATCH]
            self._complaints.said.clear()
            if self._exporter.export([*map(self._readable, batch)]) is not SpanExportResult.SUCCESS:
                why = excerpt(next(iter(self._complaints.said), ""), 300)
                raise NotSentError(f"the collector at {self._host} did not take the spans. {why}")
            yield batch

    def _readable(self, span: Span) -> ReadableSpan:
        def context(identity: int) -> SpanContext:
            return SpanContext(span.trace, identity, is_remote=False, trace_flags=TraceFlags(TraceFlags.SAMPLED))

        return ReadableSpan(
            span.name,
            context(span.id),
            context(span.parent) if span.parent else None,
            self._resource,
            span.attributes,
            [Event("gen_ai.evaluation.result", attributes, span.end) for attributes in span.events],
            status=Status(StatusCode.ERROR if "error.type" in span.attributes else StatusCode.UNSET),
            start_time=span.start,
            end_time=span.end,
            instrumentation_scope=self._scope,
        )
