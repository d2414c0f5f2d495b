/** An item as the word index knows it. */
export interface Filed {
  key: number;
  shelf: number;
  terms: string;
}

const SPACE = 32;
const DIGITS = Buffer.from("0123456789abcdefghijklmnopqrstuv");
const HASH_DIGITS = 6;
const FNV = { basis: 0x811c9dc5, prime: 0x01000193 };

/**
 * A token is a shelf's number and a term's hash. The number gives each scope lists of its own, so that other chats
 * cost nothing and do not affect rarity. The hash keeps words out of the index's page headings, which outlive a secure
 * delete, and query syntax out of queries. A collision only offers a candidate, which is then scored by its real terms.
 */
export function tokensOf(shelf: number, terms: string): string {
  const prefix = shelf.toString(32);
  const tokens = Buffer.allocUnsafe((terms.length >> 1) * (prefix.length + HASH_DIGITS + 1));
  let size = 0;
  let hash = FNV.basis;
  for (let at = 1; at < terms.length; at++) {
    const unit = terms.charCodeAt(at);
    if (unit !== SPACE) {
      hash = Math.imul(hash ^ unit, FNV.prime);
      hash ^= hash >>> 15;
      continue;
    }
    for (let digit = 0; digit < prefix.length; digit++) tokens[size++] = prefix.charCodeAt(digit);
    for (let digit = 0; digit < HASH_DIGITS; digit++) tokens[size++] = DIGITS[(hash >>> (5 * digit)) & 31] ?? 0;
    tokens[size++] = SPACE;
    hash = FNV.basis;
  }
  return tokens.toString("latin1", 0, size - 1);
}
