/** Where a line is written or a phrase is picked, with what the writer should know. */

import { playerId } from "../../lib/api.js";
import { button, el, fill, setText } from "../../lib/dom.js";
import { icon } from "../icons.js";
import { askForName } from "./name-dialog.js";
import { dropStrayKeys } from "./stray-keys.js";

/** @import { ChatRules } from "../../net/messages.js" */
/** @import { Place } from "./place.js" */

const COUNT_LAST_CHARACTERS = 40;

/** @param {(text: string) => void} onSay */
export function createComposer(onSay) {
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

    /** @param {ChatRules} rules @param {Place} place */
    show(rules, place) {
      const focused = element.contains(document.activeElement) ? document.activeElement : null;
      const barred = whyBarred(rules, place);
      most = rules.characters;
      form.hidden = Boolean(barred) || rules.mode !== "open";
      phrases.hidden = Boolean(barred) || rules.mode !== "phrases";
      if (rules.mode === "phrases" && !phrases.firstChild) {
        fill(
          phrases,
          rules.phrases.map((text) => button("small", () => say(text), text)),
        );
      }
      setText(note, barred ?? place.whoReads);
      note.hidden = !note.textContent;
      if (focused?.closest("[hidden]")) element.focus();
    },
  };
}

/** @param {ChatRules} rules @param {Place} place */
function whyBarred({ mode, silenced }, { seated, moderator, removed }) {
  const isMe = (/** @type {{player: string}} */ { player }) => player === playerId();
  if (mode === "off") return `The ${moderator} has turned chat off.`;
  if (removed) return `The ${moderator} has removed you. You can still read.`;
  if (mode === "phrases" && !seated.some(isMe)) return "Only the racers can write here.";
  return silenced.some(isMe) ? `The ${moderator} has silenced you. You can still read.` : null;
}
