"""The budget alone, with calls that are threads."""

import random
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from reviewrank_service.cache import Cache
from reviewrank_service.errors import MemoryBusy, MemoryExceeded
from reviewrank_service.limits import Limits
from reviewrank_service.memory import MemoryBudget, current_account, reserve
from reviewrank_service.parallel import Abandoned, still_wanted
from reviewrank_service.rpc.process import ProcessMemory, container_bytes
from tests.service.rpc.faults.servers import eventually

MB = 1 << 20


@contextmanager
def call(budget):
    token = current_account.set(account := budget.open())
    try:
        yield account
    finally:
        current_account.reset(token)
        budget.close(account)


def test_what_could_never_fit_is_refused_at_once_unless_the_budget_is_lenient():
    with call(MemoryBudget(100, small=10)), pytest.raises(MemoryExceeded):
        reserve(91)
    with call(MemoryBudget(100, small=10, strict=False)) as account:
        reserve(1000)
        assert account.held == 1000


def test_a_large_call_waits_its_turn_while_small_ones_pass():
    budget = MemoryBudget(100, small=10)
    first, second, third, small = (budget.open() for _ in range(4))
    budget.take(first, 60)
    with ThreadPoolExecutor() as pool:
        pool.submit(budget.take, second, 80)
        eventually(lambda: second.wanted)
        pool.submit(budget.take, third, 20)  # It would fit, but it came later.
        eventually(lambda: third.wanted)
        budget.take(small, 10)
        budget.close(first)
        eventually(lambda: second.held)
        assert not third.held
        budget.close(second)
    assert budget.reserved == 30


def test_of_two_calls_that_each_hold_what_the_other_needs_the_younger_gives_way():
    budget = MemoryBudget(100)
    older, younger = budget.open(), budget.open()
    budget.take(older, 40)
    budget.take(younger, 40)
    with ThreadPoolExecutor() as pool:
        growing = [pool.submit(budget.take, account, 40) for account in (younger, older)]
        assert isinstance(growing[0].exception(60), MemoryBusy)
        budget.close(younger)
    assert older.held == 80


def test_a_call_that_nobody_waits_for_stops_waiting():
    def abandoned():
        still_wanted.set(lambda: False)
        budget.take(budget.open(), 1)

    budget = MemoryBudget(100)
    budget.take(budget.open(), 100)
    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(abandoned).exception(60), Abandoned)


def test_caches_give_way_least_recently_used_first_but_not_while_in_use():
    budget = MemoryBudget(10 * MB)
    models, collections = (Cache(budget, name, 6 * MB) for name in ("models", "collections"))
    for key in "abcd":
        models.put(key, key, 2 * MB)
    collections.put("a", "a", 2 * MB)
    assert (models.get("a"), models.nbytes) == (None, 6 * MB)
    with call(budget):
        assert models.get("b") == "b"
        reserve(5 * MB)
        assert [key for _, key in budget.entries] == ["a", "b"]
        reserve(3 * MB)
        assert (budget.cached, models.get("b")) == (2 * MB, "b")
        with pytest.raises(MemoryExceeded):
            reserve(1)


def test_a_call_that_has_ended_keeps_no_cached_value_alive():
    budget = MemoryBudget(10 * MB)
    with call(budget) as account:
        Cache(budget, "models", MB).put("a", value := threading.Event(), MB)
    value = weakref.ref(value)
    budget.evict(MB)
    assert account and value() is None


def test_many_calls_that_grow_all_end_and_never_pass_the_capacity():
    budget, peaks = MemoryBudget(100 * MB, small=5 * MB), []
    cache = Cache(budget, "collections", 100 * MB)

    def work(seed):
        draw = random.Random(seed)
        steps, key = [draw.randint(1, 20) * MB for _ in range(4)], draw.randrange(8)
        while True:
            try:
                with call(budget):
                    cached = cache.get(key)
                    for step in steps:
                        reserve(step)
                        with budget.lock:
                            peaks.append(budget.reserved + budget.cached)
                        time.sleep(0.001)
                    return cached or cache.put(key, threading.Lock(), min(steps[0], 10 * MB))
            except MemoryBusy:
                time.sleep(0.005)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(work, range(150), timeout=120))
    assert 80 * MB < max(peaks) <= 100 * MB
    assert (budget.reserved, budget.accounts) == (0, [])


def test_a_process_past_its_limit_drops_its_caches_and_then_its_younger_calls(monkeypatch):
    memory = ProcessMemory(Limits(max_memory_bytes=3200 * MB), strict=True)
    budget = memory.budget
    Cache(budget, "models", MB).put("a", "a", MB)
    small, older, younger = (budget.open() for _ in range(3))
    for account in (older, younger):
        budget.take(account, 500 * MB)
    monkeypatch.setattr(memory, "_resident", lambda: 3300 * MB)
    memory.check(small)
    memory.check(older)
    assert not budget.cached
    with pytest.raises(MemoryBusy):
        memory.check(younger)
    budget.close(younger)
    with pytest.raises(MemoryExceeded):
        memory.check(older)


@pytest.mark.parametrize(
    "groups, files, expected",
    [
        ("0::/", {"memory.max": "1000\n"}, 1000),
        ("0::/pod/box", {"pod/box/memory.max": "max\n", "pod/memory.max": "2000\n"}, 2000),
        ("3:cpu:/a\n4:memory:/docker/id", {"memory/memory.limit_in_bytes": "3000\n"}, 3000),
        ("4:memory:/a", {"memory/a/memory.limit_in_bytes": "9223372036854771712\n"}, None),
    ],
)
def test_the_container_s_limit_is_found(tmp_path, groups, files, expected):
    machine = container_bytes(tmp_path)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert container_bytes(tmp_path) == (expected or machine)
