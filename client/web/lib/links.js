/** Addresses to share with other people and devices. */

import { el } from "./dom.js";
import { siteUrl } from "./site.js";

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/**
 * The page's own origin is known to work. On localhost, use the server's public one instead.
 * @param {string} path
 */
export const shareable = (path) =>
  THIS_MACHINE.test(location.hostname) ? document.body.dataset.origin + path : siteUrl(path);

/** Says so if no other device can open the address, and is null otherwise. @param {string} url */
export const localWarning = (url) =>
  THIS_MACHINE.test(new URL(url).hostname)
    ? el(
        "p.muted.small",
        "This address works only on this computer. To let phones in, serve with ",
        el("code", "--host 0.0.0.0"),
        " and open the network address that it prints.",
      )
    : null;

/** A read-only field that selects its address on focus. @param {string} url @param {string} [label] */
export const linkField = (url, label) =>
  el("input", {
    readonly: true,
    value: url,
    "aria-label": label,
    onfocus: (event) => event.target.select(),
  });
