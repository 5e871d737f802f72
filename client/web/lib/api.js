/** The HTTP API. The browser's identity is an HttpOnly cookie, made when first needed. */

import { siteUrl } from "./site.js";

/** @typedef {{body?: unknown, signal?: AbortSignal, keepalive?: boolean}} Options */

const RETRY_MS = 3000;
// The player was erased, or the cookie deleted, after this page had loaded.
const PLAYER_GONE = ["stale_cookie", "no_cookie", "token_needed"];

/** A refusal, or no answer at all (status 0). `message` is fit to show; act on `reason`. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{message: string, reason?: string, values?: Record<string, unknown>}} refusal
   */
  constructor(status, { message, reason = "", values = {} }) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.values = values;
  }
}

/**
 * `request("GET", "/games")`. A `body` goes as JSON, or as it is if a Blob. A 204 gives null.
 * @param {string} method @param {string} path Under /api/v1. @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function request(method, path, { body, ...options } = {}) {
  /** @param {unknown} error @returns {never} */
  function unanswered(error) {
    if (options.signal?.aborted) throw error;
    throw new ApiError(0, { message: "The server cannot be reached. Check your connection." });
  }
  const response = await fetch(siteUrl(`/api/v1${path}`), {
    method,
    headers: {
      ...(body !== undefined && { "Content-Type": "application/json" }),
      // The server refuses it if another tab has made the cookie another player's.
      ...(method !== "GET" && { "Samedeal-Player": playerId() ?? "visitor" }),
    },
    body: body instanceof Blob ? body : JSON.stringify(body),
    ...options,
  }).catch(unanswered);
  if (response.status === 204) return null;
  const answer = parsed(await response.text().catch(unanswered));
  if (response.ok && answer !== null) return answer;
  throw new ApiError(response.status, { message: notFromServer(response), ...answer?.error });
}

/** Null unless it is JSON. @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The server words its own refusals, so this answer is from a proxy. @param {Response} response */
function notFromServer({ status }) {
  if (status >= 500) return "The server is not answering. Try again in a moment.";
  if (status === 413) return "A proxy in front of the server takes nothing this large.";
  return `A proxy or a network's sign-in page answered in the server's place (HTTP ${status}).`;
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
    if (!(error instanceof ApiError && PLAYER_GONE.includes(error.reason))) throw error;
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
  const player = await request("POST", "/players", { body: { name } }).catch((error) => {
    if (error.reason !== "other_player") throw error;
    // Another tab has signed in since this page loaded.
    return request("GET", "/me");
  });
  document.body.dataset.player = player.id;
  const detail = { id: player.id, name: player.name };
  document.dispatchEvent(new CustomEvent("player", { detail }));
  return player.id;
}

/**
 * Run `load` until the server answers it or says 404, or `signal` aborts.
 * @param {() => Promise<unknown>} load @param {AbortSignal} signal
 */
export async function keepTrying(load, signal) {
  if (signal.aborted) return;
  try {
    await load();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // A 404 without a reason is from a proxy that has no server just now.
    if (error.status !== 404 || !error.reason) setTimeout(keepTrying, RETRY_MS, load, signal);
  }
}
