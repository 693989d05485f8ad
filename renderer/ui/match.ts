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

/** The items that match what was typed, the best first and otherwise in their order. */
export function matching<Item extends { label: string }>(items: Item[], typed: string): Item[] {
  const query = typed.trim().toLowerCase();
  return items
    .map((item) => ({ item, score: rank(item.label.toLowerCase(), query) ?? -1 }))
    .filter(({ score }) => score >= 0)
    .sort((a, b) => a.score - b.score)
    .map(({ item }) => item);
}
