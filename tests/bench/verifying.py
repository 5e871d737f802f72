"""How fast a signed record is verified, from its bytes to the verdict, on one core."""

import json
import time

from samedeal.protocol.limits import COMMANDS_A_SEAT, LOBBY_EVENTS, RECORD_BYTES
from samedeal.records.verifying import verify
from tests.records.logs import crowd

RACES = [(2, 250, 0), (8, 250, 0), (64, 125, 0), (64, 500, 0), (64, COMMANDS_A_SEAT, LOBBY_EVENTS)]
TRIES = 5


def cpu_seconds(data):
    started = time.process_time()
    verdict = verify(data)
    elapsed = time.process_time() - started
    assert verdict.valid
    assert verdict.signed_by
    return elapsed


def main():
    print(f"{'seats':>5} {'moves':>8} {'MiB':>6} {'CPU s':>7} {'moves/s':>8}  (best of {TRIES})")
    for seats, commands, lobby_events in RACES:
        data = crowd(seats, commands, lobby_events).export()
        moves, seconds = seats * commands, min(cpu_seconds(data) for _ in range(TRIES))
        size = len(data) / 2**20
        print(f"{seats:5} {moves:8,} {size:6.2f} {seconds:7.3f} {moves / seconds:8,.0f}")
    indented = json.dumps(json.loads(data), indent=4).replace("\n", "\r\n")
    print(f"Indented by four, with CRLF: {len(indented) / 2**20:.1f} of {RECORD_BYTES >> 20} MiB")


if __name__ == "__main__":
    main()
