/** The chat of a race's or a tournament's page. It hands its draft to the next page that shares it. */

import { playerId } from "../../lib/api.js";
import { appendLine, el, fill } from "../../lib/dom.js";
import { remember, remembered } from "../../lib/storage.js";
import { Conversation } from "../../net/conversation.js";
import { createComposer } from "./composer.js";
import { chatDialogIsOpen, closeChatDialog } from "./dialogs.js";
import { createLineList, lineText } from "./line-list.js";
import { mayModerate, offerChatOptions, offerLineOptions } from "./moderation.js";
import { muted } from "./muting.js";
import { createPanel } from "./panel.js";
import { racePlace, tournamentPlace } from "./place.js";
import { Speakers } from "./speakers.js";
import { createTableLine } from "./table-line.js";

/** @import { ChatLine, ChatRules } from "../../net/messages.js" */
/** @import { Change, LoadedSession, Session } from "../../net/session.js" */
/** @import { TournamentChange, TournamentSession } from "../../net/tournament.js" */
/** @import { Tournament } from "../../net/tournament-view.js" */

const ANNOUNCEMENTS_KEPT = 6;
/** These come many times a second, and change nothing here. */
const PLAY = ["predicted", "moved", "undone", "progress", "credited", "round_trips"];

/** @param {HTMLElement} root @param {Session | TournamentSession} session */
export function mountChat(root, session) {
  const place = () =>
    "race" in session
      ? racePlace(/** @type {LoadedSession} */ (session))
      : tournamentPlace(/** @type {Tournament} */ (session.tournament));
  let conversation = new Conversation();
  /** @type {string | null} */
  let screen = null;
  /** Once there has been somebody to talk to, the chat stays. */
  let wanted = false;
  let reconnecting = false;
  let wasTyping = false;

  const list = createLineList({
    hasOptions: ({ player }) => player !== playerId() || mayModerate(rules()),
    onOptions: (line) => offerLineOptions(context(), line),
    onFollow: draw,
    heldFor: () => place().heldFor,
  });
  const composer = createComposer(say);
  const panel = createPanel(
    { lines: list.element, composer: composer.element },
    { onToggle: showNewest, onJump: showNewest, onOptions: () => offerChatOptions(context()) },
  );
  const showAtTable = createTableLine();
  const announcer = el("div.visually-hidden", { "aria-live": "polite" });
  fill(root, panel.element, announcer);

  const rules = () => /** @type {ChatRules} */ (conversation.rules);
  const speakers = () => new Speakers(place(), rules(), conversation.lines);
  const context = () => ({ place: place(), rules: rules(), speakers: speakers() });
  const storageKey = () => `chat:${place().id}`;

  /** @param {string} text */
  function say(text) {
    conversation.sending.push(text);
    session.say(text);
    // One phrase is usually all, and the sheet lies over Ready.
    if (rules().mode === "phrases") panel.makeWay();
    showNewest();
  }

  function showNewest() {
    list.follow();
    draw();
  }

  function draw() {
    if (!conversation.rules || !screen) return;
    const here = place();
    wanted ||= conversation.lines.length > 0 || here.company;
    const offered = rules().mode !== "off" || rules().why === "host";
    const shown = wanted && offered && screen !== "play" && screen !== "missing";
    panel.setShown(shown);
    if (!shown) return;
    const names = speakers();
    const lines = conversation.lines.filter((line) => !muted.has(line));
    panel.element.classList.toggle("sealed", here.sealed);
    composer.show(rules(), here);
    if (panel.isOpen()) list.show(lines, conversation.sending, names);
    if (panel.isOpen() && list.following()) conversation.markRead();
    const unread = lines.filter((line) => conversation.isUnread(line));
    const latest = lines.slice(-1).flatMap((line) => [names.element(line), lineText(line.text)]);
    panel.setNews(unread.length, latest);
  }

  /** @param {ChatLine} line */
  function announce(line) {
    const names = speakers();
    if (screen === "play" && !showAtTable(line, names)) return;
    appendLine(announcer, el("p", `${names.text(line)}: ${line.text}`), ANNOUNCEMENTS_KEPT);
  }

  /** Go on from where this tab's last page with this chat was. @param {Change | TournamentChange} snapshot */
  function resume(snapshot) {
    const nothing = { draft: "", typing: false, read: [] };
    const saved = remembered(storageKey(), nothing, "sessionStorage");
    conversation = new Conversation(saved);
    conversation.receive(snapshot, playerId());
    if (conversation.rules) composer.show(rules(), place());
    // That page may be long gone, so what it could not send is left to the writer.
    composer.restore([...conversation.sending.splice(0), saved.draft]);
    wasTyping = saved.typing;
  }

  function save() {
    if (!conversation.rules) return;
    const { input } = composer;
    const draft = { draft: input.value, typing: document.activeElement === input };
    remember(storageKey(), { ...conversation.save(), ...draft }, "sessionStorage");
  }

  session.subscribe((/** @type {Change | TournamentChange} */ change) => {
    if (PLAY.includes(change.type)) return;
    if (change.type === "snapshot" && !conversation.rules) return resume(change);
    const news = conversation.receive(change, playerId());
    if (news && !muted.has(news)) announce(news);
    // The limits of the whole socket refuse a line too, and do not say that it was one.
    if (change.type === "chat_refused" || (change.type === "rejected" && conversation.sending[0])) {
      composer.restore(conversation.sending.splice(0, 1), change.message);
    }
    if (change.type === "countdown" && "seat" in session && session.seat) panel.makeWay();
    // A new socket's snapshot comes first, and has shown which lines the old one delivered.
    if (change.type === "snapshot" && reconnecting) {
      for (const text of conversation.sending) session.say(text);
    }
    reconnecting = session.connectionState !== "open";
    draw();
  });
  muted.subscribe(draw);
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);

  return {
    hasFocus: () => root.contains(document.activeElement) || chatDialogIsOpen(),

    /** Called before a screen is shown. @param {string} next */
    suit(next) {
      screen = next;
      if (next === "play") {
        closeChatDialog();
        panel.makeWay();
        /** @type {HTMLElement | null} */ (root.querySelector(":focus"))?.blur();
      } else if (wasTyping) {
        panel.open();
        composer.input.focus();
      }
      wasTyping = false;
      draw();
    },
  };
}
