/**
 * Moves and scales SVG path data. A `transform` attribute would do the same, but the browser
 * then sorts each such path into a layer anew on every frame of a drag.
 */

/** What each of a command's numbers is: a coordinate, a radius, an arc's sweep, or none of these. */
const ROLES = /** @type {Record<string, string>} */ ({ h: "x", v: "y", a: "rr--sxy" });

/** @param {string} path @param {{x: number, y: number, scale: number, mirror?: boolean}} placing */
export function place(path, { x, y, scale, mirror = false }) {
  return path.replace(/([a-z])([^a-z]*)/gi, (_, /** @type {string} */ command, text) => {
    const roles = ROLES[command.toLowerCase()] ?? "xy";
    const origin = command === command.toUpperCase() ? { x, y } : { x: 0, y: 0 };
    /** @type {string[]} */
    const numbers = text.match(/-?(\d*\.\d+|\d+)/g) ?? [];
    const placed = numbers.map(Number).map((number, index) => {
      const role = roles[index % roles.length];
      if (role === "x") return origin.x + number * (mirror ? -scale : scale);
      if (role === "y") return origin.y + number * scale;
      if (role === "r") return number * Math.abs(scale);
      return role === "s" && mirror ? 1 - number : number;
    });
    return command + placed.map((number) => Number(number.toFixed(2))).join(" ");
  });
}
