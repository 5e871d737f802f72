/** A lobby's list: who is in, whose seat is kept, who stays out, and how many seats are free. */

import { roleOf } from "../../components/host/role.js";
import { iconButton, setIcon } from "../../components/icons.js";
import { ABSENCES, readiness } from "../../components/racers.js";
import { isHost } from "../../components/races.js";
import { showSignal, signalBars } from "../../components/signal.js";
import { playerId, request } from "../../lib/api.js";
import { el, fill, setText } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { plural } from "../../lib/format.js";
import { keyedList } from "../../lib/keyed-list.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";
import { openSeatOptions } from "./seat-options.js";
import { freeSeats, heldSeats } from "./status.js";

/** @import { Race, Reservation, Seat } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

/** @typedef {Seat | Reservation} Entry */

/** With more buttons than this, Tab reaches the first, and the arrow keys the rest. */
const MOST_TAB_STOPS = 6;

/** @param {Race} race @param {Seat | null} own */
export const mayChooseBots = (race, own) =>
  race.policy.bots &&
  race.policy.seating === "open" &&
  (isHost(race) || (own !== null && !race.lobby.host_starts && !race.lobby.locked));

/** @param {LoadedSession} session @param {AbortSignal} signal */
export function roster(session, signal) {
  const element = el("ol.roster.full-names", { "aria-label": "Racers", tabindex: 0 });
  const free = el("span");
  const lock = el("span.badge", "locked");
  const vacancy = el("li.vacant.line.muted", el("span.colour-dot"), free, lock);
  const showEntries = keyedList(
    element,
    (/** @type {Entry} */ { player, seat, status }) => `${player} ${seat} ${status}`,
    (entry) => row(session, entry, signal),
  );
  const buttons = () => [...element.querySelectorAll("button")].filter(({ hidden }) => !hidden);

  element.addEventListener("keydown", (event) => {
    const [step, all] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], buttons()];
    if (!step || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    all.at((all.indexOf(event.target) + step) % all.length)?.focus();
  });

  return {
    element,
    update() {
      const { race } = session;
      const expected = [...race.seats, ...heldSeats(race)].sort((a, b) => a.seat - b.seat);
      const out = race.lobby.reservations.filter(({ status }) => status !== "held");
      showEntries([...expected, ...out]);
      buttons().forEach((each, index, all) => {
        each.tabIndex = index && all.length > MOST_TAB_STOPS ? -1 : 0;
      });
      const count = freeSeats(race);
      setText(free, count === 1 ? "A free seat" : `${count} free seats`);
      lock.hidden = !race.lobby.locked;
      if (count) element.append(vacancy);
      else vacancy.remove();
    },
  };
}

/** @param {LoadedSession} session @param {Entry} first @param {AbortSignal} signal */
function row(session, first, signal) {
  const seated = "ready" in first;
  const bot = seated && Boolean(first.level);
  const removeBot = () => request("DELETE", `/races/${session.race.id}/bots/${first.player}`);
  /** @type {HTMLElement} */
  const action = iconButton("more", "Options", () =>
    bot ? attempt(action, removeBot) : openOptions(),
  );
  // A row that has gone cannot take the focus back from its dialog.
  function openOptions() {
    const list = element.parentElement;
    openSeatOptions(session, latest, signal).addEventListener("close", () => {
      if (!element.isConnected) list?.focus({ preventScroll: true });
    });
  }
  const who = el("span.roster-who.row");
  const state = el("span.readiness.small.muted");
  const bars = signalBars();
  const element = el("li.line", el("span.colour-dot"), who, state, bars, action);
  if (seated) element.dataset.colour = `${colourOf(first.seat)}`;
  else element.classList.add("vacant", "muted");
  let labelled = "";
  let latest = first;

  return {
    element,
    /** @param {Entry} entry */
    show(entry) {
      const { race } = session;
      latest = entry;
      // The number of a seat that was given up may be somebody else's by now.
      const all = seated ? race.seats : [];
      const [name, badges] = [nameText(entry, all), badgesOf(race, entry)];
      if (labelled !== `${name} ${badges}`) {
        labelled = `${name} ${badges}`;
        const labels = badges.map(([text, style]) => el("span", { class: `badge ${style}` }, text));
        fill(who, nameElement(entry, all), labels);
      }
      setIcon(action, bot ? "close" : "more", bot ? `Remove ${name}` : `Options for ${name}`);
      action.hidden = bot ? !mayChooseBots(race, session.seat) : entry.player === playerId();
      setText(state, "ready" in entry ? readiness(entry) : absence(entry));
      if (!("ready" in entry)) return;
      state.toggleAttribute("data-ready", entry.ready && !entry.away);
      showSignal(bars, entry);
    },
  };
}

/** @param {Reservation} reservation */
const absence = ({ player, status }) =>
  player === playerId() && status === "held" ? "seat kept" : ABSENCES[status];

/** @param {Race} race @param {Entry} entry */
function badgesOf(race, { player }) {
  const series = Object.keys(race.tally).length > 0;
  return [
    [player === playerId() ? "you" : "", ""],
    [roleOf(race, player), ""],
    [series ? plural(race.tally[player] ?? 0, "win") : "", "gold"],
  ].filter(([text]) => text);
}
