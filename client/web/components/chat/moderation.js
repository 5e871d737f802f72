/** What a reader can do about a line or a person: mute, report, and as the host delete, silence, turn off. */

import { playerId, request } from "../../lib/api.js";
import { button, el } from "../../lib/dom.js";
import { actionButton, toast } from "../../lib/feedback.js";
import { reportLine, reportName } from "../reporting.js";
import { closeChatDialog, openChatDialog, switchChatDialog } from "./dialogs.js";
import { lineText } from "./line-list.js";
import { muted } from "./muting.js";

/** @import { ChatLine, ChatRules } from "../../net/messages.js" */
/** @import { Person } from "./muting.js" */
/** @import { Place } from "./place.js" */
/** @import { Speakers } from "./speakers.js" */

/** @typedef {{place: Place, rules: ChatRules, speakers: Speakers}} Context */

/** @param {ChatRules} rules */
export const mayModerate = ({ hosts }) => hosts.includes(playerId() ?? "");

/** @param {Context} context @param {ChatLine} line */
export function offerLineOptions({ place, rules, speakers }, line) {
  const name = speakers.text(line);
  const [theirs, host] = [line.player !== playerId(), mayModerate(rules)];
  const silenced = rules.silenced.some(({ player }) => player === line.player);
  const mute = async () => muted.set(line, true);
  const path = `${place.path}/chat/${encodeURIComponent(line.id)}`;
  const remove = () => request("DELETE", path);
  const silence = () => request("PUT", silencedPath(place, line));
  openChatDialog(
    "Message",
    el("blockquote.chat-quote", speakers.element(line), lineText(line.text)),
    theirs &&
      explained(
        choice("Mute", mute, `${name} is muted. Chat options can undo that.`),
        "You no longer see this person's messages, in any race. They are not told.",
      ),
    theirs &&
      explained(
        button("", () => switchChatDialog(() => reportLine(path, name)), "Report"),
        "The site's moderators get this message, and its author's name.",
      ),
    host &&
      explained(choice("Delete", remove, "Message deleted."), "This message goes for everybody."),
    host &&
      !silenced &&
      !rules.hosts.includes(line.player) &&
      explained(
        choice("Silence", silence, `${name} is silenced. Chat options can undo that.`),
        "This person can read, but no longer write.",
      ),
    button("quiet", closeChatDialog, "Cancel"),
  );
}

/** @param {Context} context */
export function offerChatOptions({ place, rules, speakers }) {
  const host = mayModerate(rules);
  const on = rules.mode === "off";
  const word = on ? "on" : "off";
  const turn = () => request("PATCH", `${place.path}/chat`, { body: { on } });

  /** @param {string} title @param {Person[]} people @param {string} undo @param {(person: Person) => Promise<unknown>} action */
  function section(title, people, undo, action) {
    const state = title.toLowerCase();
    const nobody = `Nobody is ${state}. The button beside a message does that.`;
    const rows = people.map((person) => {
      const name = speakers.text(person);
      const control = choice(undo, () => action(person), `${name} is no longer ${state}.`);
      control.setAttribute("aria-label", `${undo} ${name}`);
      return el("li.line.spread", el("span.truncated", name), control);
    });
    return el(
      "section.stack.gap-2",
      el("h3", title),
      rows.length ? el("ul.stack.gap-2", rows) : el("p.muted.small", nobody),
    );
  }

  openChatDialog(
    "Chat options",
    section("Muted", muted.all(), "Unmute", async (person) => muted.set(person, false)),
    host &&
      section("Silenced", rules.silenced, "Unsilence", (person) =>
        request("DELETE", silencedPath(place, person)),
      ),
    namesToReport(speakers),
    el(
      "div.row.spread",
      host && choice(`Turn chat ${word}`, turn, `Chat is ${word} for everybody.`),
      button("quiet", closeChatDialog, "Close"),
    ),
  );
}

/** @param {Speakers} speakers */
function namesToReport(speakers) {
  const rows = speakers
    .people()
    .filter(({ player }) => player !== playerId())
    .map((person) => {
      const name = speakers.text(person);
      const control = button(
        "",
        () => switchChatDialog(() => reportName(person.player, name)),
        "Report",
      );
      control.setAttribute("aria-label", `Report the name ${name}`);
      return el("li.line.spread", el("span.truncated", name), control);
    });
  return (
    rows.length > 0 && el("details", el("summary", "Report a name"), el("ul.stack.gap-2", rows))
  );
}

/** @param {Place} place @param {Person} person */
const silencedPath = ({ path }, { player }) => `${path}/silenced/${player}`;

/** @param {string} label @param {() => Promise<unknown>} action @param {string} done */
const choice = (label, action, done) =>
  actionButton(label, async () => {
    await action();
    closeChatDialog();
    toast(done);
  });

/** @param {HTMLElement} control @param {string} effect */
function explained(control, effect) {
  control.setAttribute("aria-description", effect);
  return el("div.chat-choice", control, el("p.muted.small", effect));
}
