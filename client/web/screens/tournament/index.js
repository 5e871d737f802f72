/** A tournament's page, for its entrants, its organiser and anybody else. */

import { invitation } from "../../components/invitation.js";
import { namesIn } from "../../components/tournament/names.js";
import { hasRacesToCome } from "../../components/tournament/own.js";
import { isOver } from "../../components/tournament/words.js";
import { playerId } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { copy, handleActions } from "../../lib/feedback.js";
import { shareable } from "../../lib/links.js";
import { redraw } from "../../lib/redraw.js";
import { wakeSwitch } from "../../lib/wake-lock.js";
import { header } from "./header.js";
import { organiserActions, organiserButtons } from "./organiser.js";
import { podium } from "./podium.js";
import { resultsPanel } from "./results.js";
import { rounds } from "./rounds.js";
import { tableAsText } from "./table.js";
import { isPartial, loadTournament, Whole } from "./whole.js";

/** @import { TournamentSession } from "../../net/tournament.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */

/** A thousand rows take a tenth of a second to draw. */
const CROWD_EVERY_MS = 2000;

/**
 * @param {HTMLElement} root @param {TournamentSession} session It has had its first snapshot.
 * @param {AbortSignal} signal @returns {() => void} To call when the tournament has changed.
 */
export function mount(root, session, signal) {
  const streamed = () => /** @type {Tournament} */ (session.tournament);
  const { id, url, name } = streamed();
  const whole = new Whole(id, show);
  const current = () => whole.around(streamed());
  const top = header(streamed, () => session.now(), signal);
  const results = resultsPanel(whole);
  const controls = el("section.cup-controls.panel.stack.gap-2", { tabindex: -1 });
  const winners = el("div.panel");
  const roundsPanel = el("section.panel.stack.gap-2", { tabindex: -1 });
  const side = el("div.cup-aside.stack", roundsPanel, sharing(url, name));
  // A phone that has gone to sleep would miss its race.
  const stayAwakeWhile = wakeSwitch();
  let crowdDue = false;

  fill(
    root,
    el("div.cup", top.element, controls, el("div.cup-main.stack", winners, results.element), side),
  );
  // The first click may have put another button under the pointer.
  root.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation());
  handleActions({
    ...top.actions,
    ...organiserActions(current, signal),
    copyLink: () => copy(shareable(url)),
    showAll: () => whole.load(),
    async copyTable() {
      const t = isPartial(streamed()) ? await loadTournament(id) : streamed();
      await copy(tableAsText(t, namesIn(t), shareable(url)), "Table copied.");
    },
  });

  function show() {
    crowdDue = false;
    const t = current();
    const names = namesIn(t);
    const organiser = t.organiser.player === playerId();
    top.show();
    controls.hidden = !organiser || isOver(t);
    redraw(controls, !controls.hidden && organiserButtons(t));
    winners.hidden = t.status !== "finished";
    redraw(winners, !winners.hidden && podium(t, names));
    results.show(t, names, organiser);
    redraw(roundsPanel, ...rounds(t, names, organiser));
    side.dataset.status = t.status;
    stayAwakeWhile(hasRacesToCome(t));
  }

  return () => {
    if (!whole.shown) return show();
    whole.outdate();
    top.show();
    if (!crowdDue) setTimeout(show, CROWD_EVERY_MS);
    crowdDue = true;
  };
}

/** @param {string} url @param {string} name */
function sharing(url, name) {
  const panel = invitation(url, {
    heading: "One link for it all",
    label: "This tournament's link",
    text: name,
  });
  panel.append(
    el(
      "p.row",
      el("a.button.small", { href: `${url}/screen`, target: "_blank" }, "Projector view"),
      el("a.button.small", { href: `${url}/overlay`, target: "_blank" }, "Stream overlay"),
    ),
  );
  return panel;
}
