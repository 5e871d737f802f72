/** The organiser's buttons, and the questions before what cannot be taken back. */

import { chooseBot } from "../../components/bot-dialog.js";
import { liveDialog } from "../../components/live-dialog.js";
import { field, openRaceForm } from "../../components/race-form.js";
import { namesIn } from "../../components/tournament/names.js";
import { lacksEntrants } from "../../components/tournament/next-step.js";
import { isOver, isRacing, roundName, takesEntrants } from "../../components/tournament/words.js";
import { request } from "../../lib/api.js";
import { el, setText } from "../../lib/dom.js";
import { command } from "./parts.js";
import { roundFields } from "./round-fields.js";
import { loadTournament } from "./whole.js";

/** @import { Actions } from "../../lib/feedback.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */

const MOST_BOTS_AT_ONCE = 16;

/** @param {Tournament} t */
export function organiserButtons(t) {
  const next = t.round + 1;
  const start = `Start ${roundName(t, next)}${t.next_round_at ? " now" : ""}`;
  const startable = !isRacing(t) && !t.paused;
  return [
    el("h2.eyebrow", "You are the organiser"),
    el(
      "div.row",
      startable &&
        command("start", start, "primary", { "data-round": next, disabled: lacksEntrants(t) }),
      !t.round && command("copyLink", "Copy the link"),
      takesEntrants(t) && command("bots", "Add bots"),
      t.paused ? command("resume", "Resume", "primary") : command("pause", "Pause"),
      t.round > 0 && command("void", `Void ${roundName(t, t.round)}`, "danger"),
      command("end", hasCounted(t) ? "End early" : "Cancel the tournament", "danger"),
    ),
  ];
}

/** @param {Tournament} tournament */
const hasCounted = ({ rounds }) => rounds.some(({ status }) => status === "ended");

/** @param {() => Tournament} current @param {AbortSignal} signal @returns {Actions} */
export function organiserActions(current, signal) {
  /** @param {string} method @param {string} path @param {unknown} [body] */
  const ask = (method, path, body) =>
    request(method, `/tournaments/${current().id}${path}`, { body });

  /**
   * @param {string} title @param {(t: Tournament) => string} explain It is kept current.
   * @param {string} label @param {() => Promise<unknown>} action
   * @param {(t: Tournament) => boolean} stillMeant
   */
  function confirm(title, explain, label, action, stillMeant = () => true) {
    const text = el("p", { role: "status" });
    liveDialog(
      {
        title,
        content: [text],
        refresh: () => setText(text, explain(current())),
        confirm: [label, action, "danger"],
        dismiss: "Go back",
        applies: () => !isOver(current()) && stillMeant(current()),
      },
      signal,
    );
  }

  return {
    start: ({ round }) => ask("POST", "/rounds", { round: Number(round) }),
    pause: () => ask("PATCH", "", { paused: true }),
    resume: () => ask("PATCH", "", { paused: false }),

    bots() {
      const counts = Array.from({ length: MOST_BOTS_AT_ONCE }, (_, index) =>
        el("option", index + 1),
      );
      const count = el("select", counts);
      const add = (/** @type {string} */ level) =>
        ask("POST", "/bots", { level, count: Number(count.value) });
      chooseBot("Add bots", add, field("How many", count));
    },

    async plan({ round }) {
      // Only the organiser's own request has the seeds.
      const t = await loadTournament(current().id);
      const planned = t.rounds.filter(({ final }) => t.format === "knockout" || !final);
      const old = planned[Number(round) - 1];
      const { settings, known_deal } = old ?? planned[planned.length - 1];
      const fields = roundFields({
        ...settings,
        deal: known_deal ? undefined : settings.deal,
        seed: old?.seed,
        number: old?.number,
      });
      const [title, action] = old
        ? [`Change ${roundName(t, old.round)}`, "Save"]
        : [`Add round ${round}`, "Add"];
      openRaceForm({ title, action, main: [fields.game], more: [fields.settings] }, () =>
        ask("PUT", `/rounds/${round}`, fields.read()),
      );
    },

    remove({ player }) {
      const name = namesIn(current()).text(player);
      const text =
        "They are put out of any race that they are in, come last, and cannot join again.";
      confirm(
        `Remove ${name}?`,
        () => text,
        "Remove",
        () => ask("DELETE", `/entrants/${player}`),
      );
    },

    void() {
      const { round } = current();
      const title = `Void ${roundName(current(), round)}?`;
      confirm(
        title,
        aboutVoiding,
        "Void and replay",
        () => ask("POST", "/void", { round }),
        (t) => t.round === round,
      );
    },

    end() {
      const counted = hasCounted(current());
      const [title, label] = counted
        ? ["End the tournament early?", "End it"]
        : ["Cancel the tournament?", "Cancel it"];
      confirm(
        title,
        aboutEnding,
        label,
        () => ask("POST", "/end"),
        (t) => hasCounted(t) === counted,
      );
    },
  };
}

/** @param {Tournament} t */
function aboutVoiding(t) {
  const replay = t.starts_at ? "after the break" : "when you start it";
  const deal = t.rounds[t.round - 1]?.known_deal
    ? "It keeps its deal, unless you change that."
    : "It gets new deals.";
  return `The results of ${roundName(t, t.round)} are struck out, and any race still running is called off. It is played again ${replay}. ${deal}`;
}

/** @param {Tournament} t */
function aboutEnding(t) {
  if (!hasCounted(t)) return "It ends for everybody, with no result. This cannot be undone.";
  const running = isRacing(t) ? ` What has been raced of ${roundName(t, t.round)} is void.` : "";
  return `The places are final as they stand after the last whole round.${running} This cannot be undone.`;
}
