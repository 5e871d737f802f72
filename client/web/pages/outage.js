/** The error page of an outage reloads itself once the server can show what was asked for. */

import { siteUrl } from "../lib/site.js";

const ASK_EVERY_MS = 2000;
const STILL_REFUSED = [429, 503];

async function isBack() {
  if (!(await fetch(siteUrl("/readyz"))).ok) return false;
  // A server is ready even while its archive is away.
  const page = await fetch(location.href, { method: "HEAD" });
  return !STILL_REFUSED.includes(page.status);
}

async function reloadWhenBack() {
  if (await isBack().catch(() => false)) location.reload();
  else setTimeout(reloadWhenBack, ASK_EVERY_MS);
}

setTimeout(reloadWhenBack, ASK_EVERY_MS);
