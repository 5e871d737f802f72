/** The moderators' page. The server renders each tab, which is fetched again after an action. */

import { request } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { handleActions, onSubmit, toast } from "../lib/feedback.js";
import { weekdayAndTime } from "../lib/format.js";
import { showLocalTimes } from "../lib/local-times.js";
import { confirmAction } from "../screens/moderation/actions.js";
import { showSecretLink } from "../screens/moderation/secret-link.js";

const tab = find("#tab");

async function refresh() {
  const answer = await fetch(location.href).catch(() => null);
  // Whoever is no longer a moderator gets the page that says so.
  if (answer?.status === 401 || answer?.status === 403) return location.reload();
  if (!answer?.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const hadFocus = tab.contains(document.activeElement);
  tab.replaceChildren(...find("#tab", page).childNodes);
  if (hadFocus) tab.focus({ preventScroll: true });
  prepare();
}

function prepare() {
  showLocalTimes(tab);
  const form = tab.querySelector("form#invite");
  if (form instanceof HTMLFormElement) onSubmit(form, invite);
}

/** @param {FormData} fields */
async function invite(fields) {
  const [uses, days] = [Number(fields.get("uses")), Number(fields.get("days"))];
  const body = { note: fields.get("note"), uses, days };
  const { code } = await request("POST", "/moderation/invitations", { body });
  const advice = "Send this to whom it is for. Copy it now: it is not shown again.";
  showSecretLink("The invitation", advice, `/invite/${code}`);
  await refresh();
}

/** @param {string} done @param {{code: string, expires_at: number} | null} link */
async function afterAction(done, link) {
  if (link) {
    const advice = `It works once, until ${weekdayAndTime(link.expires_at)}. Send it to this player alone.`;
    return showSecretLink("The device link", advice, `/link/${link.code}`);
  }
  await refresh();
  toast(done);
}

handleActions({ act: (data) => confirmAction(data, afterAction) });
prepare();
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
