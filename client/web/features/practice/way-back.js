/** From practice, the way back to the race that it was made from, and on to that race's rematch. */

import { openSession } from "../../components/page-session.js";
import { rematchButton } from "../../components/races.js";
import { keepTrying, request } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { onAbort } from "../../lib/lifetime.js";

/** @import { Race } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/**
 * @param {LoadedSession} session The practice, as its racer sees it. @param {AbortSignal} signal
 * @param {() => void} [onRematch] For a rematch whose lobby is open.
 */
export function wayBack({ race, game }, signal, onRematch) {
  const row = el("div.way-back.row", { "aria-live": "polite" });

  keepTrying(async () => {
    const { race: id } = await request("GET", `/races/${race.id}/source`);
    if (signal.aborted) return;
    const link = el("a.button", { href: `/r/${id}` }, "Back to the result");
    fill(row, link);
    const source = openSession(id, game);
    onAbort(signal, () => source.close());
    source.subscribe(async ({ type }) => {
      const earlier = source.race;
      if (!earlier || (type !== "snapshot" && type !== "rematch")) return;
      const hasRivals = source.seat && earlier.settings.seats > 1;
      if (!hasRivals || earlier.rematch) source.close();
      if (!hasRivals || !(await rematchWaits(earlier)) || signal.aborted) return;
      fill(row, link, rematchButton(earlier), el("p.highlight", "There is a rematch."));
      onRematch?.();
    });
  }, signal);

  return row;
}

/** @param {Race} race */
async function rematchWaits({ rematch }) {
  /** @type {Race | null} */
  const next = rematch && (await request("GET", `/races/${rematch}`).catch(() => null));
  return next?.status === "waiting";
}
