/** Where a line is written or a phrase is picked, with what the writer should know. */

import { playerId } from "../../lib/api.js";
import { button, el, fill, setText } from "../../lib/dom.js";
import { icon } from "../icons.js";
import { askForName } from "./name-dialog.js";
import { dropStrayKeys } from "./stray-keys.js";

/** @import { ChatRules } from "../../net/messages.js" */
/** @import { LoadedSession } from "../../net/session.js" */

const COUNT_LAST_CHARACTERS = 40;

/** @param {LoadedSession} session @param {(text: string) => void} onSay */
export function createComposer(session, onSay) {
  const input = el("input", {
    "aria-label": "Message",
    "aria-describedby": "chat-note",
    placeholder: "Say something",
    dir: "auto",
    autocomplete: "off",
    enterkeyhint: "send",
    oninput: edited,
  });
  const counter = el("span.number.small", { hidden: true });
  const send = el(
    "button.button.primary.icon-button",
    // If the input lost the focus, a phone's keyboard would close after each line.
    { "aria-label": "Send", onmousedown: (event) => event.preventDefault() },
    icon("send"),
  );
  const form = el("form.line", { onsubmit: submit }, input, counter, send);
  const phrases = el("div.chat-phrases.row.gap-1", { role: "group", "aria-label": "Say" });
  const note = el("p.muted", { id: "chat-note" });
  const problem = el("p.chat-problem", { role: "alert", hidden: true });
  const element = el(
    "div.chat-composer.stack.gap-2",
    { tabindex: -1 },
    note,
    problem,
    form,
    phrases,
  );
  let most = Infinity;
  dropStrayKeys(input);

  const room = () => most - [...input.value.trim()].length;

  function edited() {
    report("");
    counter.hidden = room() > COUNT_LAST_CHARACTERS;
    counter.classList.toggle("chat-problem", room() < 0);
    setText(counter, `${room()}`);
  }

  /** @param {string} message */
  function report(message) {
    problem.hidden = !message;
    setText(problem, message);
  }

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (room() < 0) report(`A message has at most ${most} characters. This has ${most - room()}.`);
    else if (text) say(text, () => (input.value = ""));
  }

  /** @param {string} text @param {() => void} [onTaken] */
  async function say(text, onTaken) {
    if (!playerId() && !(await askForName())) return;
    onTaken?.();
    edited();
    onSay(text);
  }

  return {
    element,
    input,

    /** Put text that was not sent back before what has been typed since. @param {string[]} texts */
    restore(texts, why = "") {
      if (phrases.hidden) input.value = [...texts, input.value].filter(Boolean).join(" ");
      edited();
      report(why);
    },

    /** @param {ChatRules} rules */
    show(rules) {
      const focused = element.contains(document.activeElement) ? document.activeElement : null;
      const barred = whyBarred(rules, session);
      most = rules.characters;
      form.hidden = Boolean(barred) || rules.mode !== "open";
      phrases.hidden = Boolean(barred) || rules.mode !== "phrases";
      if (rules.mode === "phrases" && !phrases.firstChild) {
        fill(
          phrases,
          rules.phrases.map((text) => button("small", () => say(text), text)),
        );
      }
      setText(note, barred ?? whoReads(session));
      note.hidden = !note.textContent;
      if (focused?.closest("[hidden]")) element.focus();
    },
  };
}

/** @param {ChatRules} rules @param {LoadedSession} session */
function whyBarred({ mode, silenced }, { race, seat }) {
  if (mode === "off") return "The host has turned chat off.";
  const isRemoved = race.lobby.removed.some(({ player }) => player === playerId());
  if (isRemoved) return "The host has removed you. You can still read.";
  if (mode === "phrases" && !seat) return "Only the racers can write here.";
  const isSilenced = silenced.some(({ player }) => player === playerId());
  return isSilenced ? "The host has silenced you. You can still read." : null;
}

/** @param {LoadedSession} session */
function whoReads({ race, seat }) {
  if (race.status !== "racing") return "";
  return seat && race.settings.watch === "sealed"
    ? "You have seen the cards, so nobody reads your messages until the race ends."
    : "Racers read your messages only once their run has ended.";
}
