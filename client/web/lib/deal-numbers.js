/** Reads a deal's number as people write it. */

// Digits, alone or in threes. So "1.5" is refused, and not read as 15.
const WRITTEN = /^(?:#|no\.?)?\s*(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)$/i;

/**
 * The number in "#617", "11,982" or " 617 ". Null for a blank, and NaN for anything else.
 * @param {string} text
 */
export function parseDealNumber(text) {
  const plain = text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim();
  return plain ? Number(WRITTEN.exec(plain)?.[1].replace(/\D/g, "")) : null;
}
