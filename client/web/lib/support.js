/** Shows why the page cannot work, if it cannot. It is ES5, so that any browser can read it. */

// biome-ignore lint/complexity/useArrowFunction: ES5 has none
(function () {
  /** @param {string} id */
  function show(id) {
    var notice = document.getElementById(id);
    if (notice) notice.removeAttribute("hidden");
    else addEventListener("DOMContentLoaded", show.bind(null, id));
  }

  /** @param {Event} event */
  function noteFailedScript(event) {
    if (event.target instanceof HTMLScriptElement) show("scripts-failed");
  }

  // The newest things that the scripts and the styles cannot do without.
  if ("findLast" in [] && "HTMLDialogElement" in window) {
    addEventListener("error", noteFailedScript, true);
  } else {
    show("old-browser");
  }
})();
