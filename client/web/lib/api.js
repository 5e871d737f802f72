/** The HTTP API. The browser's identity is an HttpOnly cookie, made when first needed. */

import { remember, remembered } from "./storage.js";

/** @typedef {{body?: unknown, signal?: AbortSignal, keepalive?: boolean}} Options */

const GUEST_MADE_AT = "guest-made-at";

/** A refusal, or no answer at all (status 0). `message` is fit to show. */
export class ApiError extends Error {
  /** @param {number} status @param {string} code @param {string} message */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * `request("GET", "/games")`. A `body` goes as JSON, or as it is if a Blob. A 204 gives null.
 * @param {string} method @param {string} path Under /api/v1. @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, { body, ...options } = {}) {
  const response = await fetch(`/api/v1${path}`, {
    method,
    headers: body === undefined ? {} : { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
    ...options,
  }).catch((error) => {
    if (options.signal?.aborted) throw error;
    throw new ApiError(0, "offline", "The server cannot be reached. Check your connection.");
  });
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => null);
  if (response.ok && answer !== null) return answer;
  const { code = "unavailable", message = "The server is not answering. Try again in a moment." } =
    answer?.error ?? {};
  throw new ApiError(response.status, code, message);
}

/**
 * The same for a route that needs a player: a visitor becomes a guest first.
 * @param {string} method @param {string} path @param {Options} [options]
 */
export async function requestAsPlayer(method, path, options) {
  await ensurePlayer();
  try {
    return await request(method, path, options);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    // The identity was erased after this page had loaded.
    delete document.body.dataset.player;
    await ensurePlayer();
    return request(method, path, options);
  }
}

/** The id of this browser's player, or null for a visitor. */
export const playerId = () => document.body.dataset.player ?? null;

/** @type {Promise<string> | null} */
let becomingGuest = null;

/**
 * The player's id. A visitor becomes a guest, called `name` or whatever the server makes up, and
 * `document` gets a "player" event with the new player as its detail.
 * @param {string} [name] @returns {Promise<string>}
 */
export async function ensurePlayer(name) {
  const known = playerId();
  if (known) return known;
  becomingGuest ??= becomeGuest(name).finally(() => {
    becomingGuest = null;
  });
  return becomingGuest;
}

/** @param {string} [name] */
async function becomeGuest(name) {
  // Another tab may have made a guest since this page loaded, and a second would replace it.
  const madeElsewhere = remembered(GUEST_MADE_AT, 0) > performance.timeOrigin;
  const existing = madeElsewhere ? await request("GET", "/me").catch(() => null) : null;
  const player = existing ?? (await request("POST", "/players", { body: { name } }));
  remember(GUEST_MADE_AT, Date.now());
  document.body.dataset.player = player.id;
  const detail = { id: player.id, name: player.name };
  document.dispatchEvent(new CustomEvent("player", { detail }));
  return player.id;
}
