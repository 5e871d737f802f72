/** Tells a connection who the page's player is, and when the page wakes or goes offline. */

import { playerId } from "../lib/api.js";
import { siteUrl } from "../lib/site.js";

/** @import { Host } from "../net/connection.js" */

/** @type {Host} */
export const PAGE = {
  origin: siteUrl(""),
  player: playerId,
  reload: () => location.reload(),
  watch({ onWake, onOffline }, signal) {
    const wake = () => document.hidden || onWake();
    document.addEventListener("visibilitychange", wake, { signal });
    for (const type of ["online", "pageshow"]) addEventListener(type, wake, { signal });
    addEventListener("offline", onOffline, { signal });
  },
};
