"""Prometheus metrics. Every label's values are ours, never a caller's."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from reviewrank.v1 import service_pb2
from reviewrank.values.models import ModelCard
from reviewrank.values.priors import Priors
from reviewrank.values.review import ReviewPlan
from reviewrank_service.cache import Cache
from reviewrank_service.memory import MemoryBudget

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)
_SHARES = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1)


class MemoryCollector:
    """The budget and its caches, as they are when Prometheus asks."""

    def __init__(self, limit: int, budget: MemoryBudget, caches: Sequence[Cache[Any]]) -> None:
        self._limit, self._budget, self._caches = limit, budget, caches

    def collect(self) -> Iterator[Metric]:
        budget = self._budget
        for name, meaning, value in (
            ("memory_limit_bytes", "The most that the process may take.", self._limit),
            ("memory_capacity_bytes", "What calls and caches may take of it.", budget.capacity),
            ("memory_reserved_bytes", "What calls have reserved.", budget.reserved),
            ("calls_waiting", "Calls that wait for memory.", budget.waiting),
        ):
            yield GaugeMetricFamily(f"reviewrank_{name}", meaning, value)
        sizes = GaugeMetricFamily("reviewrank_cache_bytes", "What is cached.", labels=["cache"])
        lookups = CounterMetricFamily(
            "reviewrank_cache_lookups", "Looks into a cache.", labels=["cache", "result"]
        )
        for cache in self._caches:
            sizes.add_metric([cache.name], cache.nbytes)
            lookups.add_metric([cache.name, "hit"], cache.hits)
            lookups.add_metric([cache.name, "miss"], cache.misses)
        yield from (sizes, lookups)


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter(
            "reviewrank_calls", "Calls ended.", ["method", "status"], registry=registry
        )
        self.latency = Histogram(
            "reviewrank_call_duration_seconds",
            "How long calls took.",
            ["method"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.in_flight = Gauge("reviewrank_calls_in_flight", "Calls under way.", registry=registry)
        self.call_limit = Gauge("reviewrank_calls_limit", "Most calls at once.", registry=registry)
        self.documents = Counter(
            "reviewrank_documents", "Documents handled.", ["method"], registry=registry
        )
        self.rounds = Counter(
            "reviewrank_rounds",
            "Rounds ended, by where the collection came from.",
            ["method", "collection"],
            registry=registry,
        )
        self.flagged = Histogram(
            "reviewrank_flagged_ratio",
            "Share of a collection that a plan flags for review.",
            buckets=_SHARES,
            registry=registry,
        )
        self.prior_shift = Histogram(
            "reviewrank_prior_shift_ratio",
            "Largest gap between a label's training prior and its EMQ prior in a collection.",
            buckets=_SHARES,
            registry=registry,
        )
        self.models_loaded = Gauge(
            "reviewrank_models_loaded", "Models served from the folder.", registry=registry
        )
        self.models_broken = Gauge(
            "reviewrank_models_broken", "Files in the folder that fail to load.", registry=registry
        )
        self.models_fingerprint = Gauge(
            "reviewrank_models_fingerprint",
            "Equal on replicas that serve the same versions of the same models.",
            registry=registry,
        )
        self.credentials_broken = Gauge(
            "reviewrank_credentials_broken",
            "1 while a renewed certificate or token file fails to load.",
            registry=registry,
        )
        self.ready = Gauge("reviewrank_ready", "1 while ready for calls.", registry=registry)
        self._series = functools.cache(
            lambda method, status: (self.calls.labels(method, status), self.latency.labels(method))
        )
        # Prometheus misses the first step of a counter that it never saw at zero.
        for method in service_pb2.DESCRIPTOR.services_by_name["ReviewRankService"].methods:
            for status in ("OK", "INTERNAL", "UNAVAILABLE"):
                self._series(method.name, status)

    def observe_call(self, method: str, status: str, seconds: float) -> None:
        calls, latency = self._series(method, status)
        calls.inc()
        latency.observe(seconds)

    def observe_models(self, cards: Iterable[ModelCard], broken: int) -> None:
        versions = [(card.name, card.sha256) for card in cards]
        self.models_loaded.set(len(versions))
        self.models_broken.set(broken)
        # Six bytes fit a float exactly.
        digest = hashlib.sha256(repr(versions).encode()).digest()
        self.models_fingerprint.set(int.from_bytes(digest[:6]))

    def observe_result(self, method: str, documents: int, priors: Priors) -> None:
        self.documents.labels(method).inc(documents)
        if np.isfinite(shift := np.abs(priors.emq - priors.training).max()):
            self.prior_shift.observe(float(shift))

    def observe_plan(self, plan: ReviewPlan) -> None:
        self.flagged.observe(len(plan.queue) / len(plan.decisions))
