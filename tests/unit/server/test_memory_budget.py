from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ldaviz.errors import InputError
from ldaviz.server import cache, memory_budget, upload_store
from ldaviz.server.cache import SizedTTLCache
from ldaviz.server.memory_budget import MEGABYTE, MemoryBudget
from ldaviz.server.upload_store import UploadStore


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    def read_clock():
        clock.now += 1e-6
        return clock.now

    for module in memory_budget, upload_store:
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=read_clock))
    return clock


@pytest.fixture
def budget(monkeypatch, clock):
    budget = MemoryBudget(1000 * MEGABYTE, slot_count=2)
    for module in cache, upload_store:
        monkeypatch.setattr(module, "BUDGET", budget)
    for name in "_uploads", "_absence_reasons", "_admissions":
        monkeypatch.setattr(upload_store, name, OrderedDict())
    return budget


def create_cache(megabytes):
    return SizedTTLCache(lambda key: [key], lambda value: megabytes * MEGABYTE)


def test_waiting_tickets_reserve_nothing_and_report_their_position(budget):
    tickets = [budget.request(400 * MEGABYTE, 10) for _ in range(5)]
    assert [ticket.poll() for ticket in tickets] == [0, 0, 1, 2, 3]
    assert budget.used_bytes == 800 * MEGABYTE
    tickets.pop(0).release()
    assert [ticket.poll() for ticket in reversed(tickets)] == [3, 2, 0, 0]


def test_short_job_overtakes_long_ones(budget):
    long_jobs = [budget.request(MEGABYTE, 30) for _ in range(4)]
    assert [ticket.poll() for ticket in long_jobs] == [0, 0, 1, 2]
    assert budget.request(MEGABYTE, 1).poll() == 0


def test_long_job_is_not_overtaken_forever(budget, clock):
    running = [budget.request(MEGABYTE, 1) for _ in range(2)]
    long_job = budget.request(MEGABYTE, 10)
    assert [ticket.poll() for ticket in (*running, long_job)] == [0, 0, 1]
    clock.now += 60
    assert [ticket.poll() for ticket in (*running, long_job)] == [0, 0, 1]
    assert budget.request(MEGABYTE, 1).poll() == 2


def test_abandoned_tickets_do_not_block_the_queue(budget, clock):
    abandoned = [budget.request(MEGABYTE, 10) for _ in range(4)]
    waiting = budget.request(MEGABYTE, 10)
    assert [ticket.poll() for ticket in (*abandoned, waiting)] == [0, 0, 1, 2, 3]
    clock.now += 31
    assert waiting.poll() == 0
    abandoned.clear()
    assert budget.used_bytes == MEGABYTE


def test_request_beyond_the_budget_is_refused(budget):
    with pytest.raises(InputError, match="1,001 MB"):
        budget.request(1001 * MEGABYTE, 1)


@given(st.lists(st.tuples(st.integers(1, 100), st.floats(0, 50)), min_size=1, max_size=30))
def test_every_ticket_is_admitted_without_exceeding_the_budget(requests):
    budget = MemoryBudget(100, slot_count=3)
    tickets = [budget.request(size, cost + 0.1) for size, cost in requests]
    while tickets:
        admitted = [ticket for ticket in tickets if ticket.poll() == 0]
        assert admitted
        assert budget.used_bytes <= 100
        admitted[0].release()
        tickets.remove(admitted[0])


def test_caches_share_one_limit_and_evict_the_least_recently_used(budget):
    first, second = create_cache(100), create_cache(100)
    first("a"), second("b"), first("a"), second("c")
    assert [first.peek("a"), second.peek("b"), second.peek("c")] == [["a"], None, ["c"]]


def test_admission_evicts_cache_entries(budget):
    values = create_cache(100)
    values("a"), values("b")
    ticket = budget.request(850 * MEGABYTE, 1)
    assert ticket.poll() == 0
    assert budget.used_bytes == 950 * MEGABYTE


def test_pinned_entries_in_use_are_never_evicted(budget, clock):
    runs = create_cache(30)
    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda key: runs.try_get(key, 30 * MEGABYTE), range(40)))
    assert sum(value is not None for value in values) == 33
    for key in range(10):
        create_cache(100)(key)
    assert all(runs.peek(key) is value for key, value in enumerate(values))
    clock.now += 6
    assert runs.try_get("later", 30 * MEGABYTE) == ["later"]
    assert budget.used_bytes <= budget.total_bytes


def request_admissions(stores, megabytes):
    return [store.request_admission(megabytes * MEGABYTE) for store in stores]


def test_uploads_are_admitted_before_their_bytes_arrive(budget, clock):
    stores = [UploadStore(f"client {index}") for index in range(7)]
    assert request_admissions(stores, 30) == [0, 0, 1, 2, 3, 4, 5]
    clock.now += 4  # slow transfers give up their slots, but not their memory
    assert request_admissions(stores, 30) == [0, 0, 0, 0, 1, 2, 3]
    clock.now += 4
    assert request_admissions(stores, 30) == [0, 0, 0, 0, 0, 1, 2]
    stores[0].release_admission()
    assert request_admissions(stores[5:], 30) == [0, 1]
    clock.now += 31
    upload_store.expire_uploads()
    assert budget.used_bytes == 0


def test_client_evicts_only_its_own_uploads(budget):
    store, other = UploadStore("client"), UploadStore("other")
    other.put("a", "other's", 200 * MEGABYTE)
    store.put("a", "first", 200 * MEGABYTE)
    store.put("b", "second", 200 * MEGABYTE)
    assert [other.get("a", str), store.get("a", str)] == ["other's", None]
    assert budget.used_bytes == 400 * MEGABYTE


def test_absence_reasons(budget, clock):
    store = UploadStore("client")
    for key in "evicted", "deleted":
        store.put(key, key, 200 * MEGABYTE)
    store.remove_all(str)
    store.put("expired", "text", 1)
    clock.now += 3601
    upload_store.expire_uploads()
    reasons = ["evicted", "deleted", "expired", "unknown"]
    assert list(map(store.get_absence_reason, reasons)) == reasons
    assert UploadStore("other").get_absence_reason("deleted") == "unknown"
    assert budget.used_bytes == 0


def test_resize_neither_restores_nor_renews_an_upload(budget, clock):
    store, value = UploadStore("client"), ["text"]
    store.put("key", value, 10)
    clock.now += 3000
    store.resize("key", value, 30)
    assert budget.used_bytes == 30
    clock.now += 601
    assert upload_store.expire_uploads() == 1
    store.resize("key", value, 40)
    assert (store.get("key", list), budget.used_bytes) == (None, 0)


def test_admission_alone_evicts_no_upload(budget):
    store = UploadStore("client")
    store.put("key", "text", 150 * MEGABYTE)
    assert store.request_admission(120 * MEGABYTE) == 0
    assert store.get("key", str) == "text"


def test_small_upload_overtakes_waiting_large_ones(budget):
    stores = [UploadStore(f"client {index}") for index in range(5)]
    assert request_admissions(stores[:4], 50) == [0, 0, 1, 2]
    assert request_admissions(stores[4:], 2) == [1]
    stores[0].release_admission()
    assert request_admissions(stores[2:4], 50) == [2, 3]
    assert request_admissions(stores[4:], 2) == [0]


def test_large_upload_waits_for_a_short_job_but_no_job_for_an_upload(budget):
    jobs = [budget.request(MEGABYTE, 2) for _ in range(3)]
    assert [job.poll() for job in jobs] == [0, 0, 1]
    large, small = UploadStore("large"), UploadStore("small")
    assert request_admissions([large], 20) == [2]
    assert request_admissions([small], 1) == [0]
    long_job = budget.request(MEGABYTE, 100)
    jobs.clear()
    assert long_job.poll() == 0
    assert request_admissions([large], 20) == [0]
