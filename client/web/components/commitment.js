/** Checks in the browser that the deal revealed at the end is the one fixed before the start. */

import { remember, remembered } from "../lib/storage.js";

/** @import { Race, Reveal } from "../net/messages.js" */

const KEY = "commitments";
const RACES_REMEMBERED = 20;

/** @returns {[race: string, commitment: string][]} */
const stored = () => remembered(KEY, []);

/** A commitment binds the server only if it was seen before the cards were. @param {Race} race */
export function noteCommitment({ id, status, commitment }) {
  const known = stored();
  if (!["waiting", "countdown"].includes(status) || known.some(([race]) => race === id)) return;
  remember(KEY, [[id, commitment], ...known].slice(0, RACES_REMEMBERED));
}

/**
 * `witnessed`: it matches what this browser saw before the start. `unchecked`: a page on plain
 * HTTP has no Web Crypto.
 * @param {Race} race @param {Reveal} reveal
 * @returns {Promise<"witnessed" | "matches" | "broken" | "unchecked">}
 */
export async function checkCommitment(race, { salt, deck }) {
  if (!crypto.subtle) return "unchecked";
  const text = new TextEncoder().encode(`${salt}:${race.game}:${deck.join(" ")}`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", text));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const witnessed = new Map(stored()).get(race.id);
  if (hex !== race.commitment || hex !== (witnessed ?? hex)) return "broken";
  return witnessed ? "witnessed" : "matches";
}
