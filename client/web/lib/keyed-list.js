/** A list whose rows outlive its updates, so that the focus and a press in progress do too. */

/**
 * A row is made once for its key. Items must keep their order among themselves.
 * @template Item
 * @param {HTMLElement} list It takes the focus from a row that goes.
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => {element: HTMLElement, show(item: Item): void}} createRow
 * @returns {(items: Item[]) => void}
 */
export function keyedList(list, keyOf, createRow) {
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map();
  return (items) => {
    const earlier = rows;
    rows = new Map(items.map((item) => [keyOf(item), earlier.get(keyOf(item)) ?? createRow(item)]));
    for (const [key, { element }] of earlier) {
      if (rows.has(key)) continue;
      if (element.contains(document.activeElement)) list.focus({ preventScroll: true });
      element.remove();
    }
    for (const [index, { element, show }] of [...rows.values()].entries()) {
      const there = list.children[index] ?? null;
      if (there !== element) list.insertBefore(element, there);
      show(items[index]);
    }
  };
}
