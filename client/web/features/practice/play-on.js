/** The part of a result that lets a racer who was cut off finish the deal. */

import { embargoEnd, whenEmbargoEnds } from "../../components/embargo.js";
import { visit } from "../../components/races.js";
import { requestAsPlayer } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { actionButton } from "../../lib/feedback.js";
import { weekdayAndTime } from "../../lib/format.js";

/** @import { Result } from "../../components/hooks.js" */
/** @import { RaceReport } from "../../components/report.js" */

/** @typedef {RaceReport & {played_on?: string | null}} PracticeReport */

/** @param {Result} result */
export function playOnOffer({ session, report, signal }) {
  const { race, you } = session;
  if (race.standings?.find(({ seat }) => seat === you)?.status !== "timed_out") return null;
  const playedOn = /** @type {PracticeReport | null} */ (report)?.played_on;
  const section = el("div.play-on.line");
  const playOn = async () => visit(await requestAsPlayer("POST", `/races/${race.id}/play-on`));
  const offer = () =>
    fill(
      section,
      actionButton("Play on", playOn),
      el("p.small", "Go on from where you were cut off. This result stands."),
    );

  if (playedOn) {
    fill(section, el("a.button.small", { href: `/r/${playedOn}` }, "See how you played on"));
  } else if (race.reveal) {
    offer();
  } else {
    const when = weekdayAndTime(embargoEnd(race));
    fill(section, el("p.small", `You can play on from ${when}, when this deal closes to others.`));
    whenEmbargoEnds(session, signal, offer);
  }
  return section;
}
