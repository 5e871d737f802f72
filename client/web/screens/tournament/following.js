/** Mounts a tournament's screen at its first snapshot, and updates it from then on. */

import { showConnectionState } from "../../components/connection-banner.js";
import { find } from "../../lib/dom.js";

/** @import { TournamentSession } from "../../net/tournament.js" */

/** An entrant's own part comes just after the update that it belongs to. */
const GATHER_MS = 30;

/** @param {TournamentSession} session @param {(signal: AbortSignal) => () => void} mount */
export function follow(session, mount) {
  /** @type {(() => void) | undefined} */
  let update;
  let due = false;

  function draw() {
    due = false;
    update ??= mount(new AbortController().signal);
    update();
  }

  session.subscribe(({ type }) => {
    // The server's page says what has become of it.
    if (session.connectionState === "gone") return location.reload();
    if (due || !["snapshot", "update", "you"].includes(type)) return;
    due = true;
    setTimeout(draw, GATHER_MS);
  });
  showConnectionState(find("#link"), session);
}
