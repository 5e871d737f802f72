/** A chat as one reader has it: the lines, the rules, and their own lines on the way. */

/** @import { ChatLine, ChatRules } from "./messages.js" */
/** @import { Change } from "./session.js" */
/** @import { TournamentChange } from "./tournament.js" */

/** More than a snapshot has, so that the oldest do not vanish under a reader who has scrolled up. */
const MOST_LINES = 300;

export class Conversation {
  /** @type {ChatLine[]} Oldest first. */
  lines = [];
  /** @type {ChatRules | null} Null until the first snapshot. */
  rules = null;
  /** @type {string[]} Texts that the server has not answered. It answers in order. */
  sending = [];
  /** @type {Set<string>} Ids, since a held line comes late and a time would not tell. */
  #read;

  /** @param {{read?: string[], sending?: string[]}} [saved] What an earlier page's `save` gave. */
  constructor({ read = [], sending = [] } = {}) {
    this.#read = new Set(read);
    this.sending = sending;
  }

  save() {
    return {
      read: this.lines.map(({ id }) => id).filter((id) => this.#read.has(id)),
      sending: this.sending,
    };
  }

  /**
   * @param {Change | TournamentChange} change @param {string | null} me
   * @returns {ChatLine | undefined} A line that somebody else has just said.
   */
  receive(change, me) {
    switch (change.type) {
      case "snapshot":
        this.rules = change.chat_rules;
        this.lines = change.chat;
        for (const line of this.lines) this.#noteOwn(line, me);
        break;
      case "chat":
        return this.#add(change, me);
      case "chat_rules":
        this.rules = change.rules;
        break;
      case "chat_deleted":
        this.lines = this.lines.filter(({ id }) => !change.ids.includes(id));
        break;
      case "renamed": {
        const { player, name } = change;
        this.lines = this.lines.map((line) => (line.player === player ? { ...line, name } : line));
      }
    }
    return undefined;
  }

  /** @param {ChatLine} line */
  isUnread({ id }) {
    return !this.#read.has(id);
  }

  markRead() {
    this.#read = new Set(this.lines.map(({ id }) => id));
  }

  /** @param {ChatLine} line @param {string | null} me */
  #add(line, me) {
    const others = this.lines.filter(({ id }) => id !== line.id);
    const isNews = others.length === this.lines.length && line.player !== me;
    this.lines = [...others, line].sort(inOrder).slice(-MOST_LINES);
    this.#noteOwn(line, me);
    return isNews ? line : undefined;
  }

  /** The first sight of one's own line is the server's answer. @param {ChatLine} line @param {string | null} me */
  #noteOwn(line, me) {
    if (line.player !== me || !this.isUnread(line)) return;
    this.#read.add(line.id);
    this.sending.shift();
  }
}

/** @param {ChatLine} a @param {ChatLine} b */
const inOrder = (a, b) => a.at - b.at || (a.id < b.id ? -1 : 1);
