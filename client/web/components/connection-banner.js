/** Says that the connection is lost, and why if that is known. */

import { el, fill } from "../lib/dom.js";

/** @import { Session } from "../net/session.js" */
/** @import { TournamentSession } from "../net/tournament.js" */

/** Most drops end within a second, and a banner would only distract the racer. */
const SHOW_AFTER_MS = 1000;

/** @param {HTMLElement} banner @param {Session | TournamentSession} session */
export function showConnectionState(banner, session) {
  let timer = 0;

  function show() {
    const { cause } = session;
    const kept =
      "seat" in session && session.seat?.status === "racing" ? " Your moves are kept." : "";
    const [heading, text] = cause
      ? ["Cannot connect.", ` ${cause}`]
      : ["Connection lost.", ` Reconnecting…${kept}`];
    fill(banner, el("p.notice.prominent.small", el("strong", heading), text));
  }

  session.subscribe(({ type }) => {
    if (type !== "connection" || session.connectionState === "connecting") return;
    clearTimeout(timer);
    if (session.connectionState !== "lost") fill(banner);
    else timer = setTimeout(show, banner.firstChild ? 0 : SHOW_AFTER_MS);
  });
}
