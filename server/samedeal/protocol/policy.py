"""What sets one kind of race apart from another."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Policy(Struct, frozen=True, kw_only=True):
    """How a race is run. The server fixes it when it creates the race.

    `title` is what pages call such a race.
    `seating`: anybody may take an `open` seat and give it up again. `reserved` seats are given out
    at creation, and leaving one cancels the race. `assigned` ones are a tournament's, and the race
    goes on without whoever leaves.
    `start`: every race starts once all seats are taken and ready. With `early`, the creator may
    start it sooner, and so may a racer who has been ready for a minute. With `on_time`, it
    starts at `start_by` with those who are ready.
    `bots`: whether the server's bots may be seated.
    `hints`: whether the racer may ask for hints, if there is only one seat.
    `rated`: whether the result moves ratings, unless an outage interrupts the race.
    `reveal`: when the deal may be shown.
    `leaderboard`: where the result is ranked against those of other races.
    `follows`: what a racer is offered next, after the finish or a cancellation.
    """

    title: Annotated[str, Meta(max_length=40)]
    seating: Literal["open", "reserved", "assigned"] = "reserved"
    start: Literal["early", "all_ready", "on_time"] = "all_ready"
    bots: bool = False
    hints: bool = False
    rated: bool = False
    reveal: Literal["at_finish", "after_embargo"] = "at_finish"
    leaderboard: Literal["none", "times", "daily", "ghost"] = "none"
    follows: Literal["rematch", "new_opponent", "new_deal", "daily", "ghost", "tournament"]
