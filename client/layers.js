/** Which part of the browser client may import which, as ESLint settings. Biome finds cycles. */

/** Each imports only from those after it. */
const LAYERS = ["pages", "screens", "features", "components", "board", "net", "rules", "lib"];

const ENTRANCES = [
  [/\/board\/(?!index\.js)/, "Use the board through board/index.js."],
  [/\/features\/(?!registry\.js)/, "Use a feature through features/registry.js."],
];

/** More imports that are forbidden to some files. For a file that matches two, the last counts. */
const LIMITS = {
  "screens/**": [/^\.\.\/(?!\.)/, "A screen imports no other screen."],
  "screens/result/**": [/^\.\.\/(?!\.|replay\/index)/, "A result embeds only the replay."],
  "features/*/**": [/^\.\.\/(?!\.)/, "A feature imports no other feature."],
  "features/!(registry).js": [/^\.\//, "A feature imports no other feature."],
  "board/render/**": [/\/input\//, "Rendering does not depend on input."],
  "net/**": [/\/lib\/(?!storage\.js)/, "The rest of lib/ needs the DOM."],
  "rules/**": [/\/lib\//, "The rules need no browser."],
};

const NET_GLOBALS = ["AbortController", "WebSocket", "fetch", "performance"];
const TIMERS = ["setTimeout", "clearTimeout", "setInterval", "clearInterval"];

/** `otherSyntax` is forbidden everywhere, and is repeated here since a rule has one setting. */
export function layerSettings(otherSyntax) {
  const setting = (glob, ...limits) => {
    const higher = LAYERS.slice(0, LAYERS.indexOf(glob.split("/")[0])).map((name) => `../${name}/`);
    const upward = higher.map((path) => [new RegExp(path), `${path} is a higher layer.`]);
    const imports = [...upward, ...ENTRANCES, ...limits].map(([{ source }, message]) => ({
      selector: `[source.value=/${source.replaceAll("\\/", "\\x2f")}/]`,
      message,
    }));
    return {
      files: [`web/${glob}`],
      rules: {
        "no-restricted-syntax": ["error", otherSyntax, ...imports],
        // Types are imported in comments.
        "no-warning-comments": ["error", { terms: higher, location: "anywhere" }],
      },
    };
  };
  const withoutDom = (layer, names) => ({
    files: [`web/${layer}/**/*.js`],
    languageOptions: { globals: Object.fromEntries(names.map((name) => [name, "readonly"])) },
    rules: { "no-undef": "error" },
  });
  return [
    ...LAYERS.map((layer) => setting(`${layer}/**`)),
    ...Object.entries(LIMITS).map(([glob, limit]) => setting(glob, limit)),
    withoutDom("net", [...NET_GLOBALS, ...TIMERS]),
    withoutDom("rules", []),
  ];
}
