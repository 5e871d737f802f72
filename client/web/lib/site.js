/** The site's name and address. A path that begins with "/" lies under the site's own path. */

/** As in "/cards", or nothing. The scripts are served under it too. */
export const ROOT = /^(.*)\/static\//.exec(new URL(import.meta.url).pathname)?.[1] ?? "";

/** @param {string} path */
export const siteUrl = (path) => location.origin + ROOT + path;

/** This page's path, without the site's. */
export const pagePath = () =>
  location.pathname.slice(location.pathname.startsWith(`${ROOT}/`) ? ROOT.length : 0);

/** @param {string} path */
export const goTo = (path) => location.assign(siteUrl(path));

/** The same, but Back skips this page. @param {string} path */
export const replaceWith = (path) => location.replace(siteUrl(path));

/** @param {string} title */
export function setTitle(title) {
  const site = document.querySelector('meta[property="og:site_name"]')?.getAttribute("content");
  const whole = `${title} · ${site}`;
  if (document.title !== whole) document.title = whole;
}
