/** Names the people in a chat, so that nobody can pass for a racer, the host or the organiser. */

import { el } from "../../lib/dom.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";

/** @import { Named } from "../../lib/names.js" */
/** @import { ChatLine, ChatRules } from "../../net/messages.js" */
/** @import { Person } from "./muting.js" */
/** @import { Place } from "./place.js" */

export class Speakers {
  /** @type {(Named & Person)[]} */
  #everybody;
  #firstUnseated;
  #host;
  #moderator;
  /** @type {Set<string>} */
  #entrants;

  /** @param {Place} place @param {ChatRules} rules @param {ChatLine[]} lines */
  constructor({ seated, seats, host, moderator }, { silenced, hosts }, lines) {
    this.#everybody = [...seated];
    this.#host = moderator === "organiser" ? hosts[0] : host?.player;
    this.#moderator = moderator;
    this.#entrants = new Set(lines.filter(({ entrant }) => entrant).map(({ player }) => player));
    // Namesakes are told apart by their seats' numbers, so the others are numbered on from there.
    this.#firstUnseated = Math.max(seats, ...seated.map(({ seat }) => seat + 1));
    const names = new Map(
      [...silenced, ...lines, ...(host ? [host] : [])].map(({ player, name }) => [player, name]),
    );
    for (const { player } of this.#everybody) names.delete(player);
    let seat = this.#firstUnseated;
    for (const [player, name] of names) this.#everybody.push({ player, name, seat: seat++ });
  }

  /** The name, with a racer's colour and a badge for the moderator or a spectator. @param {Person} person */
  element(person) {
    const { named, colour, role } = this.#describe(person);
    return el(
      "span.chat-speaker",
      { "data-colour": colour },
      colour !== null && el("span.colour-dot"),
      nameElement(named, this.#everybody),
      role && [" ", el("span", { class: role === "spectator" ? "badge" : "badge gold" }, role)],
    );
  }

  /** All but the server's own bots. @returns {Person[]} */
  people() {
    return this.#everybody.filter((each) => !("level" in each && each.level));
  }

  /** The same as text. @param {Person} person */
  text(person) {
    const { named, role } = this.#describe(person);
    return nameText(named, this.#everybody) + (role ? ` (${role})` : "");
  }

  /** @param {Person} person */
  #describe({ player, name }) {
    const named = this.#everybody.find((each) => each.player === player);
    // Somebody who was muted in another race has no part in this one.
    if (!named) return { named: { name, seat: -1 }, colour: null, role: null };
    const seated = named.seat < this.#firstUnseated;
    const watches = !seated && !this.#entrants.has(player);
    const role = player === this.#host ? this.#moderator : watches && "spectator";
    return { named, colour: seated ? colourOf(named.seat) : null, role };
  }
}
