/** The ways in: an invitation, a recovery code, a device link, and the page that a stranger gets. */

import { goToWantedPage, wantThisPage } from "../components/wanted-page.js";
import { playerId, request } from "../lib/api.js";
import { find } from "../lib/dom.js";
import { handleActions, onSubmit } from "../lib/feedback.js";
import { goTo } from "../lib/site.js";

const LINK = /\/(invite|link)\/\w+/;

const isClosed = document.querySelector("#closed") !== null;
const join = document.querySelector("form#join");
const recover = document.querySelector("form#recover");

if (isClosed) wantThisPage();

if (join instanceof HTMLFormElement) {
  const field = /** @type {HTMLInputElement} */ (find("input", join));
  onSubmit(join, async () => {
    const body = { name: field.value.trim() || field.placeholder, ...join.dataset };
    await request("POST", "/players", { body });
    goToWantedPage("/");
  });
}

if (recover instanceof HTMLFormElement) {
  onSubmit(recover, async (fields) => {
    const code = `${fields.get("code")}`;
    // It is the only field on the page, so people paste their links into it too.
    const link = LINK.exec(code);
    if (link) return goTo(link[0]);
    const player = await request("POST", "/recover", { body: { code } });
    if (isClosed) location.reload();
    else goToWantedPage(`/p/${player.id}`);
  });
}

handleActions({
  async redeem({ code }) {
    const player = await request("POST", "/links/redeem", { body: { code } });
    goToWantedPage(`/p/${player.id}`);
  },
});

/** The visitor may have signed in since, in another tab or before going back to this page. */
async function reloadIfSignedIn() {
  if (document.hidden || playerId()) return;
  if (await request("GET", "/me").catch(() => null)) location.reload();
}

document.addEventListener("visibilitychange", reloadIfSignedIn);
