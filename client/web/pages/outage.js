/** A page that met an outage comes back by itself, so a racer who reloaded loses no time. */

const ASK_EVERY_MS = 2000;

async function reloadWhenReady() {
  const answer = await fetch("/readyz").catch(() => null);
  if (answer?.ok) location.reload();
  else setTimeout(reloadWhenReady, ASK_EVERY_MS);
}

setTimeout(reloadWhenReady, ASK_EVERY_MS);
