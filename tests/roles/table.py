"""Who may do what, as the manual says. Every route and socket command needs a line here.

A line is a verb, a path, and perhaps a body. Paths are under /api/v1, but for a PAGE's. SEND opens
a socket and sends the body. `-> 426` is the answer where success is no 2xx. Each `$name` is made by
the method of that name in `scene.py`.
"""

import re
from typing import NamedTuple

# The racer has a seat in the host's races, and a place in the organiser's tournaments. The member
# has neither. The overlay has only a member's key, which means nothing on an open site.
PLAYERS = {"member", "racer", "host", "organiser", "moderator"}
ROLES = {*PLAYERS, "stranger", "banned", "overlay"}
UNBANNED = ROLES - {"banned"}


class Who(NamedTuple):
    """Those who are let in on an open site and on a closed one. The others are refused."""

    open: set
    closed: set
    # Where a stranger is let in, a banned player need only drop their token. So either will do.
    either: frozenset = frozenset()
    unasked: frozenset = frozenset()


def public(closed):
    return Who(ROLES, closed, either=frozenset({"banned"}))


def only(*roles):
    return Who({*roles}, {*roles})


TABLE = [
    (only(*ROLES), """
        PAGE /healthz
        PAGE /readyz
        PAGE /metrics
        PAGE /favicon.ico -> 307
        PAGE /static/$icon
        PAGE /static/v/$version/$script
        PAGE /static/icons/manifest.json
        PAGE /invite/$invitation/qr.svg
    """),
    (public(closed=ROLES), """
        PAGE /sign-in
        PAGE /link/$link
        PAGE /invite/$invitation
        POST /links/redeem {"code": "$link"}
        POST /recover {"code": "$recovery_code"}
    """),
    # A player is told that they are a member already, which is no matter of permission.
    (only("stranger", "overlay")._replace(unasked=PLAYERS), """
        POST /players {"invitation": "$invitation"}
    """),
    (public(closed=set()), """
        POST /players
    """),
    (public(closed={*PLAYERS, "overlay"}), """
        PAGE /r/$lobby/overlay
        PAGE /s/$lobby/overlay
        PAGE /t/$cup/overlay
        GET /races
        GET /races/$lobby
        GET /series/$finished
        GET /tournaments/$cup
        GET /races/$lobby/ws -> 426
        GET /tournaments/$cup/ws -> 426
    """),
    (Who(UNBANNED, {*PLAYERS, "overlay"}), """
        SOCKET /races/$lobby/ws
        SOCKET /tournaments/$cup/ws
        SEND /races/$lobby/ws {"type": "sync"}
        SEND /races/$lobby/ws {"type": "ping"}
    """),
    (public(closed=PLAYERS), """
        PAGE /
        PAGE /account -> 200 307
        PAGE /daily
        PAGE /g/$ghost
        PAGE /leaderboards
        PAGE /link/$link/qr.svg
        PAGE /p/$racer
        PAGE /r/$finished
        PAGE /r/$lobby/qr.svg
        PAGE /rules/$game
        PAGE /s/$finished
        PAGE /s/$finished/current -> 307
        PAGE /s/$finished/qr.svg
        PAGE /t/new
        PAGE /t/$cup
        PAGE /t/$cup/qr.svg
        PAGE /t/$cup/screen
        PAGE /verify
        GET /daily?game=$game
        GET /games
        GET /ghosts/$ghost
        GET /ghosts/$ghost/races
        GET /keys
        GET /leaderboard?game=$game
        GET /leaderboard/fastest?game=$game
        GET /names
        GET /players/$racer
        GET /players/$racer/export
        GET /players/$racer/podiums
        GET /players/$racer/races
        GET /queue
        GET /races/$finished/merits
        GET /races/$finished/position?seat=0
        GET /races/$finished/ratings
        GET /races/$finished/record
        GET /races/$finished/report
        GET /races/$won/review
        GET /races/$ghost_race/pace
        GET /results?wait=0
        GET /tournaments
        GET /tournaments/$finished_cup/record
        GET /tournaments/$cup/standings
        POST /verify $record
        SOCKET /$nowhere -> 404
    """),
    (only(*PLAYERS), """
        GET /me
        GET /me/challenges
        GET /me/devices
        GET /me/races
        GET /me/tournaments
        PATCH /me {"name": "$name"}
        POST /me/overlay-key
        POST /me/recovery-code
        DELETE /me/devices/$own_device
        DELETE /me/devices
        POST /links
        POST /daily {"game": "$game"}
        POST /queue {"game": "$awaited_game"}
        DELETE /queue
        POST /races {"game": "$game", "seed": "example"}
        POST /races/$lobby/join
        POST /races/$own_lobby/leave
        POST /races/$finished/ghost
        POST /ghosts/$ghost/races
        POST /races/$finished/practice
        POST /races/$own_timed_out/play-on
        POST /races/$own_practice/hint
        POST /races/$own_practice/restart
        GET /races/$own_practice/source
        POST /tournaments {"name": "$name", "format": "points", "rounds": [$round]}
        POST /tournaments/$cup/join
        POST /tournaments/$own_cup/withdraw
        POST /players/$somebody/reports
        POST /races/$lobby/chat/$line/reports
        POST /tournaments/$cup/chat/$cup_line/reports
        SEND /races/$own_lobby/ws {"type": "leave"}
        SEND /races/$lobby/ws {"type": "chat", "text": "Hello"}
        SEND /tournaments/$cup/ws {"type": "chat", "text": "Hello"}
    """),
    (only("racer"), """
        SEND /races/$lobby/ws {"type": "ready"}
        SEND /races/$running/ws {"type": "here"}
        SEND /races/$running/ws {"type": "move", "n": 2, "move": "draw"}
        SEND /races/$running/ws {"type": "undo", "n": 2}
        SEND /races/$running/ws {"type": "stop", "n": 2}
        SEND /races/$nearly_won/ws {"type": "finish", "n": $next_n}
    """),
    (only("racer", "host"), """
        POST /races/$lobby/bots
        DELETE /races/$lobby/bots/$bot
        POST /races/$finished/rematch
    """),
    (only("host"), """
        PATCH /races/$lobby {"locked": true}
        DELETE /races/$lobby/seats/$seat
        DELETE /races/$lobby/removed/$removed
        POST /races/$lobby/cancel
        POST /races/$running/cancel
        POST /races/$ready_lobby/bots
        POST /races/$finished/rematch {"seats": 5}
        PATCH /races/$lobby/chat {"on": false}
        DELETE /races/$lobby/chat/$line
        PUT /races/$lobby/silenced/$somebody
        DELETE /races/$lobby/silenced/$silenced
        SEND /races/$ready_lobby/ws {"type": "start"}
    """),
    (only("organiser"), """
        PATCH /tournaments/$cup {"paused": true}
        POST /tournaments/$cup/bots
        PUT /tournaments/$cup/rounds/$next_round $round
        POST /tournaments/$cup/rounds {"round": 1}
        POST /tournaments/$running_cup/void {"round": 1}
        POST /tournaments/$cup/end
        DELETE /tournaments/$cup/entrants/$racer
        PATCH /tournaments/$cup/chat {"on": false}
        DELETE /tournaments/$cup/chat/$cup_line
        PUT /tournaments/$cup/silenced/$somebody
        DELETE /tournaments/$cup/silenced/$cup_silenced
    """),
    (only("moderator"), """
        PAGE /moderation
        PAGE /moderation/actions
        PAGE /moderation/health
        PAGE /moderation/invitations
        PAGE /moderation/players
        PAGE /moderation/races
        GET /moderation/actions
        GET /moderation/health
        GET /moderation/invitations
        GET /moderation/players
        GET /moderation/races
        GET /moderation/reports
        POST /moderation/invitations
        POST /moderation/invitations/$invitation_id/revoke
        POST /moderation/players/$somebody/rename {"name": "$name"}
        POST /moderation/players/$renamed/unlock
        POST /moderation/players/$somebody/ban
        POST /moderation/players/$outcast/unban
        POST /moderation/players/$somebody/erase {"confirm": true}
        POST /moderation/players/$somebody/link
        POST /moderation/races/$lobby/unlist
        POST /moderation/races/$unlisted/relist
        POST /moderation/races/$lobby/cancel
        POST /moderation/reports/$report/dismiss
        POST /moderation/reports/$report/delete-line
        POST /moderation/tournaments/$cup/unlist
        POST /moderation/tournaments/$unlisted_cup/relist
        POST /moderation/tournaments/$cup/rename {"name": "$name"}
        POST /moderation/tournaments/$cup/end
    """),
    # It comes last, since it uses up the role.
    (only(*PLAYERS), """
        DELETE /me
    """),
]  # fmt: skip


class Row(NamedTuple):
    who: Who
    verb: str
    path: str
    body: str
    successes: set

    def __str__(self):
        return f"{self.verb} {self.path} {self.body}".strip()

    @property
    def method(self):
        return {"PAGE": "GET", "SEND": "SOCKET"}.get(self.verb, self.verb)

    @property
    def only_reads(self):
        return self.verb in ("PAGE", "GET", "SOCKET")


def _row(who, line):
    verb, path, body, statuses = re.fullmatch(r"(\w+) (\S+) ?(.*?)(?: ?-> (.+))?", line).groups()
    if verb != "PAGE" and "$nowhere" not in path:
        path = f"/api/v1{path}"
    usual = {101} if verb in ("SOCKET", "SEND") else {200, 201, 204}
    return Row(who, verb, path, body, {*map(int, statuses.split())} if statuses else usual)


ROWS = [_row(who, line.strip()) for who, lines in TABLE for line in lines.strip().splitlines()]
