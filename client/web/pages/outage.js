/** The error page of an outage reloads itself once the server is ready again. */

import { siteUrl } from "../lib/site.js";

const ASK_EVERY_MS = 2000;

async function reloadWhenReady() {
  const answer = await fetch(siteUrl("/readyz")).catch(() => null);
  if (answer?.ok) location.reload();
  else setTimeout(reloadWhenReady, ASK_EVERY_MS);
}

setTimeout(reloadWhenReady, ASK_EVERY_MS);
