/** Says that the connection is lost, and why if that is known. */

import { el, fill } from "../lib/dom.js";

/** @import { Session } from "../net/session.js" */

/** Most drops heal within a moment, and those are not worth a racer's glance. */
const BLIP_MS = 1000;

/** @param {HTMLElement} banner @param {Session} session */
export function showLostLink(banner, session) {
  let timer = 0;

  function show() {
    const { cause, seat } = session;
    const comfort = seat?.status === "racing" ? " Your moves are kept." : "";
    const [heading, text] = cause
      ? ["Cannot connect.", ` ${cause}`]
      : ["Connection lost.", ` Reconnecting…${comfort}`];
    fill(banner, el("p", {}, el("strong", {}, heading), text));
  }

  session.subscribe(({ type }) => {
    if (type !== "link" || session.link === "connecting") return;
    clearTimeout(timer);
    if (session.link !== "lost") fill(banner);
    else timer = setTimeout(show, banner.firstChild ? 0 : BLIP_MS);
  });
}
