/** Hex digits that keep files from sharing a name. They are no secret, and `node:crypto` is slow to load for `webpane`. */
export function uniqueName(digits: number): string {
  return Array.from({ length: digits }, () => Math.floor(Math.random() * 16).toString(16)).join('');
}
