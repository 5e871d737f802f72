/** Warns a racer whose run the host is about to end. It is not modal, since a move answers it. */

import { warningLeft } from "../../components/host/idleness.js";
import { button, el, setText } from "../../lib/dom.js";
import { onAbort } from "../../lib/lifetime.js";
import { setTitle } from "../../lib/site.js";
import { sound } from "../../lib/sound.js";

/** @import { Play } from "./index.js" */

const SOUND_EVERY_S = 3;

/** @param {Play} play */
export function createIdleWarning({ session, signal }) {
  const seconds = el("strong.number", { role: "timer" });
  const answer = button("large", () => session.send({ type: "here" }), "I'm here");
  const element = el(
    "div.play-warning.stack.gap-2.notice.prominent",
    { hidden: true, role: "alertdialog", "aria-label": "Are you still there?" },
    el("h2", "Are you still there?"),
    el(
      "p",
      { id: "warning" },
      "The host ends your run in ",
      seconds,
      ", unless you move or answer.",
    ),
    answer,
  );
  element.setAttribute("aria-describedby", "warning");
  /** @type {{title: string, focus: Element | null} | null} What the warning has taken over. */
  let before = null;

  function open() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    before = { title: document.title, focus: document.activeElement };
    setTitle("Are you still there?");
    element.hidden = false;
    answer.focus();
    sound("warning");
  }

  function close() {
    if (!before) return;
    document.title = before.title;
    if (document.activeElement === answer && before.focus instanceof HTMLElement) {
      before.focus.focus();
    }
    element.hidden = true;
    before = null;
  }

  onAbort(signal, close);
  return {
    element,
    update() {
      const leftMs = warningLeft(session, session.seat);
      if (leftMs === null) return close();
      const left = Math.ceil(leftMs / 1000);
      const ticked = seconds.textContent !== `${left} s`;
      setText(seconds, `${left} s`);
      if (!before) open();
      else if (ticked && left % SOUND_EVERY_S === 0) sound("warning");
    },
  };
}
