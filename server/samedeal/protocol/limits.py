"""The size of every input. `docs/limits.md` states them for users."""

NAME_CHARACTERS = 32
SEED_CHARACTERS = 1000
FRAME_BYTES = 4096
BODY_BYTES = 16 * 1024
RECORD_BYTES = 32 * 1024 * 1024
NESTING = 16

URL_BYTES = 8 * 1024
HEADER_BYTES = 32 * 1024
HEADERS = 100
PIPELINED_REQUESTS = 16
HEAD_S = 30
BODY_S = 60

COMMANDS_A_SEAT = 2000
LOBBY_EVENTS = 2000
HOST_EVENTS = 1000
RACES_A_SERIES = 200
# Of those who were removed from a lobby, and of those who have raced in a series.
REMEMBERED_PLAYERS = 100
