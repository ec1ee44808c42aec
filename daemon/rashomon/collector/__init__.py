"""Sending turns to an OpenTelemetry collector. Only `sending` needs the `otlp` extra."""
