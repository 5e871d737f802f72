"""What a result offers each viewer, for every state that its rematch can be in."""

from tests.client.node import call_each

HELD = {"player": "bob", "status": "held"}


def rematch(status="waiting", seats=3, **lobby):
    """Ann sits in it, and its host does not race."""
    return {
        "status": status,
        "settings": {"seats": seats},
        "seats": [{"player": "ann"}],
        "host": {"player": "host", "owner": "host"},
        "lobby": {"reservations": [], "removed": [], "regulars": ["bob"], "locked": False} | lobby,
    }


def test_everybody_has_a_way_on():
    cases = [
        (None, "bob", "none"),
        (rematch("cancelled"), "ann", "none"),
        (rematch("finished"), "ann", "past"),
        (rematch("racing"), "ann", "seated"),
        (rematch("countdown"), "bob", "watch"),
        (rematch(), "host", "hosting"),
        (rematch(), None, "may_join"),
        (rematch(seats=1), "bob", "watch"),
        (rematch(seats=2, reservations=[HELD]), "bob", "held"),
        (rematch(seats=2, reservations=[HELD]), "eve", "watch"),
        (rematch(seats=2, reservations=[HELD | {"status": "declined"}]), "bob", "may_join"),
        (rematch(locked=True), "bob", "may_join"),
        (rematch(locked=True), "eve", "watch"),
        (rematch(removed=[{"player": "bob"}]), "bob", "watch"),
    ]

    offers = call_each(
        "(...asked) => state.offerOf(...asked)[0]",
        [(race, player, player in ("ann", "bob")) for race, player, _ in cases],
        state="screens/result/rematch-state.js",
    )

    assert offers == [offer for _, _, offer in cases]
