"""What one bot process counts, for Prometheus. No label names a person or a chat."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.01, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.updates = self._counter("updates", "Updates from Telegram", "result")
        self.messages = self._counter("messages", "Messages that were handled", "outcome")
        self.sends = self._counter("sends", "Messages to Telegram", "result")
        self.retries = self._counter("retries", "Steps that failed and are tried again", "error")
        self.message_seconds = self._histogram("message_seconds", "From the inbox to the stored reply")
        self.engine_seconds = self._histogram("engine_seconds", "In the engine, after its queue")
        self.waiting = Gauge("twinsay_waiting", "Messages in each queue", ["queue"], registry=self.registry)
        self.healthy = Gauge("twinsay_healthy", "1 for each check that passes", ["check"], registry=self.registry)

    def _counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(f"twinsay_{name}", meaning, [label], registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"twinsay_{name}", meaning, buckets=_SECONDS, registry=self.registry)
