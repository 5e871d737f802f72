/** Holds the browser client to its oldest browsers and to its layers. Biome lints the rest. */

import css from "@eslint/css";
import compat from "@mdn/browser-compat-data/forLegacyNode";
import { layerSettings } from "./layers.js";

const words = (text) => text.split(/\s+/);

/** Chromium 103 is OBS 30's. `docs/playing.md` and the pages' notice name the same versions. */
const OLDEST = { chrome: 103, firefox: 115, safari: 15.4, safari_ios: 15.4 };
/** Without types, a member is known only by its name. So only these interfaces' are checked. */
const INTERFACES =
  /^(HTML\w*Element|Element|Node|Document|Window|Navigator|\w*Event|Abort\w+|Animation|URL\w*|Response|Blob|FormData|Crypto)$/;
/** The client's own members that have a newer feature's name. */
const OWN = words("animation command drop restore role take");
/** The client looks for these before it uses them. */
const OPTIONAL = words(`share showPopover userActivation wakeLock
  exitFullscreen fullscreenElement fullscreenEnabled requestFullscreen`);
/** CSS properties that are later than the rule's year, but that the oldest browsers have. */
const STYLES_IN_OLDEST = words("accent-color appearance color-scheme contain outline user-select");
/** A page works without these. */
const POLISH = words(`forced-color-adjust mask-image mask-size overflow-anchor overscroll-behavior
  resize scrollbar-color scrollbar-width text-size-adjust text-wrap`);

/** These would lose the path that the site is served under. */
const OUTSIDE_SITE = words("assign origin replace").map((property) => ({
  object: "location",
  property,
  message: "Use lib/site.js.",
}));

const works = ({ __compat }) =>
  Object.entries(OLDEST).every(([browser, version]) =>
    [__compat.support[browser]].flat().some((support) => {
      const since = Number.parseFloat(String(support.version_added).replace("≤", ""));
      return since <= version && !(support.flags || support.prefix || support.version_removed);
    }),
  );

const features = (parent) => Object.entries(parent).filter(([, feature]) => feature.__compat);
const members = (owners) => owners.flatMap(([, owner]) => features(owner));
const globals = [...features(compat.javascript.builtins), ...features(compat.api)];
const owners = globals.filter(
  ([name, owner]) => works(owner) && (name in compat.javascript.builtins || INTERFACES.test(name)),
);

/** Those of the names that stand for no feature that works. */
function tooNew(named) {
  const working = new Set(named.filter(([, feature]) => works(feature)).map(([name]) => name));
  return [...new Set(named.map(([name]) => name))].filter((name) => !working.has(name));
}

const message = "Some supported browsers lack it.";
const newGlobals = tooNew([...globals, ...features(compat.api.Window)]);
const newMembers = tooNew(members(owners))
  .filter((name) => !OWN.includes(name) && !OPTIONAL.includes(name))
  .map((property) => ({ property, message }));
const newStatics = owners.flatMap(([object, owner]) =>
  tooNew(features(owner)).map((name) => ({
    object,
    property: name.replace("_static", ""),
    message,
  })),
);

export default [
  {
    files: ["web/**/*.js"],
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      "no-restricted-globals": ["error", ...newGlobals.map((name) => ({ name, message }))],
      "no-restricted-properties": ["error", ...newMembers, ...newStatics, ...OUTSIDE_SITE],
    },
  },
  { files: ["web/lib/site.js"], rules: { "no-restricted-properties": "off" } },
  ...layerSettings({ selector: "StaticBlock, Literal[regex.pattern=/\\(\\?<[=!]/]", message }),
  {
    // It tells the browsers that cannot read the rest.
    files: ["web/lib/support.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
  },
  {
    files: ["web/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      // All that every browser had by the end of 2021, and what is behind an @supports.
      "css/use-baseline": [
        "error",
        {
          available: 2021,
          allowAtRules: ["container"],
          allowProperties: [...STYLES_IN_OLDEST, ...POLISH],
          allowPropertyValues: { "overflow-wrap": ["anywhere"] },
          allowSelectors: ["backdrop", "focus-visible", "fullscreen", "marker"],
        },
      ],
    },
  },
];
