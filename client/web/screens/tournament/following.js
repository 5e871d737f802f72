/** Mounts a tournament's screen at its first snapshot, and updates it from then on. */

import { showConnectionState } from "../../components/connection-banner.js";
import { find } from "../../lib/dom.js";

/** @import { TournamentSession } from "../../net/tournament.js" */

/** @param {TournamentSession} session @param {(signal: AbortSignal) => () => void} mount */
export function follow(session, mount) {
  /** @type {(() => void) | undefined} */
  let update;
  session.subscribe(({ type }) => {
    // The server's page says what has become of it.
    if (session.connectionState === "gone") return location.reload();
    if (!["snapshot", "update", "you"].includes(type)) return;
    update ??= mount(new AbortController().signal);
    update();
  });
  showConnectionState(find("#link"), session);
}
