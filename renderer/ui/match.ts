/** Lower is better; undefined if the query's characters are not all there in order. */
function rank(label: string, query: string): number | undefined {
  const at = label.indexOf(query);
  if (at >= 0) return at === 0 || /[\s/_-]/.test(label[at - 1] ?? '') ? 0 : 1;
  let from = 0;
  for (const character of query.replaceAll(' ', '')) {
    from = label.indexOf(character, from) + 1;
    if (from === 0) return undefined;
  }
  return 2;
}

export interface Matchable {
  label: string;
  /** More words that find it, when the query is among them whole. */
  alsoBy?: string;
  /** The item comes while the user is typing, so it must not push aside what holds the query whole. */
  isLate?: boolean;
}

function scoreOf({ label, alsoBy, isLate }: Matchable, query: string): number {
  const [own, words] = [rank(label.toLowerCase(), query), `${label} ${alsoBy}`.toLowerCase()];
  if ((own ?? 2) === 2 && alsoBy && query.split(' ').every((word) => words.includes(word))) return 1.2;
  if (own === undefined) return -1;
  return isLate ? ([1.4, 1.6, 3][own] ?? 3) : own;
}

/** The items that match what was typed, the best first and otherwise in their order. */
export function matching<Item extends Matchable>(items: Item[], typed: string): Item[] {
  const query = typed.trim().toLowerCase();
  // "History" must find that, and not "Undo history…".
  const isNamed = ({ label }: Item): boolean => label.toLowerCase() === query;
  return items
    .map((item) => ({ item, score: scoreOf(item, query) }))
    .filter(({ score }) => score >= 0)
    .sort((a, b) => a.score - b.score || Number(isNamed(b.item)) - Number(isNamed(a.item)))
    .map(({ item }) => item);
}
