/** What a result says to a player whom the host removed, left out or stopped. */

import { whyNotRacing, whyRunEnded } from "../components/host/outcomes.js";
import { el } from "../lib/dom.js";

/** @import { Feature } from "../components/hooks.js" */

/** @type {Feature} */
export const hosts = {
  resultSections({ session: { race, you } }) {
    const why = whyRunEnded(race, you) || whyNotRacing(race);
    return [why && el("p.host-outcome.notice.small", why)];
  },
};
