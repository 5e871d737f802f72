import asyncio

import pytest

from samedeal.infra import group_commit


@pytest.fixture
def clock(monkeypatch):
    """It moves only when a test says so."""
    now = [0.0]
    monkeypatch.setattr(group_commit, "monotonic", lambda: now[0])
    return now


async def test_a_room_that_is_alone_never_waits(clock):
    commits, started = group_commit.GroupCommit(), []

    def work():
        started.append("room")

    for _ in range(3):
        commits.start(work)

    assert started == ["room"] * 3


async def test_other_rooms_in_the_same_window_start_together_at_its_end(clock):
    commits, rooms = group_commit.GroupCommit(), [asyncio.Event() for _ in range(3)]

    for room in rooms:
        commits.start(room.set)

    assert [room.is_set() for room in rooms] == [True, False, False]
    await rooms[1].wait()
    assert rooms[2].is_set()


async def test_after_a_quiet_window_any_room_starts_at_once(clock):
    commits, first, second = group_commit.GroupCommit(), asyncio.Event(), asyncio.Event()
    commits.start(first.set)
    clock[0] += group_commit.WINDOW_S

    commits.start(second.set)

    assert second.is_set()
