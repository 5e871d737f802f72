/** Names the people in a chat, so that nobody can pass for a racer or the host. */

import { el } from "../../lib/dom.js";
import { colourOf, nameElement, nameText } from "../../lib/names.js";

/** @import { Named } from "../../lib/names.js" */
/** @import { Race } from "../../net/messages.js" */
/** @import { Person } from "./muting.js" */

export class Speakers {
  /** @type {(Named & Person)[]} */
  #everybody;
  #firstUnseated;
  #host;

  /** @param {Race} race @param {Person[]} others All who may be named, with a seat or without. */
  constructor({ seats, lobby, host, settings }, others) {
    const expected = lobby.reservations.filter(({ status }) => status === "held");
    this.#everybody = [...seats, ...expected];
    this.#host = host?.player;
    // Namesakes are told apart by their seats' numbers, so the others are numbered on from there.
    this.#firstUnseated = Math.max(settings.seats, ...seats.map(({ seat }) => seat + 1));
    const names = new Map(
      [...others, ...(host ? [host] : [])].map(({ player, name }) => [player, name]),
    );
    for (const { player } of this.#everybody) names.delete(player);
    let seat = this.#firstUnseated;
    for (const [player, name] of names) this.#everybody.push({ player, name, seat: seat++ });
  }

  /** The name, with a racer's colour and a badge for the host or a spectator. @param {Person} person */
  element(person) {
    const { named, colour, role } = this.#describe(person);
    return el(
      "span.chat-speaker",
      { "data-colour": colour },
      colour !== null && el("span.colour-dot"),
      nameElement(named, this.#everybody),
      role && [" ", el("span", { class: role === "host" ? "badge gold" : "badge" }, role)],
    );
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
    const role = player === this.#host ? "host" : !seated && "spectator";
    return { named, colour: seated ? colourOf(named.seat) : null, role };
  }
}
