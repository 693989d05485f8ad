/** A path's score is its rank times this, plus its length. Lower is better. */
const RANK = 10_000;

/** Tells whether a text has these characters in this order, from an offset on. It never goes back over the text. */
function inOrder(query: string): (text: string, from: number) => boolean {
  const characters = query.split('').map((each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const pattern = new RegExp(characters.map((each) => `[^${each}]*${each}`).join(''), 'y');
  return (text, from) => {
    pattern.lastIndex = from;
    return pattern.test(text);
  };
}

/** Finds files by a few letters of their paths, quickly enough to do so at each key among 50,000. */
export class PathIndex {
  private readonly lowered: string[];
  private readonly nameStarts: Uint16Array;
  /** For each path, the length of the query that ruled it out, or 0. A query that goes on from that one skips it. */
  private readonly ruledOutAt: Uint16Array;
  private lastQuery = '';

  constructor(readonly paths: string[]) {
    this.lowered = paths.map((path) => path.toLowerCase());
    this.nameStarts = new Uint16Array(this.lowered.map((path) => path.lastIndexOf('/') + 1));
    this.ruledOutAt = new Uint16Array(paths.length);
  }

  /**
   * The best come first: a name that begins with the letters, a name that holds them, a path that holds them, and then
   * a name or a path that has them in order. Among equals the shorter path comes first.
   */
  find(typed: string, most: number): string[] {
    const { paths, lowered, nameStarts, ruledOutAt } = this;
    const query = typed.toLowerCase().replace(/\s+/g, '').replace(/^\.\//, '');
    const hasLetters = inOrder(query);
    let shared = 0;
    while (shared < query.length && query[shared] === this.lastQuery[shared]) shared++;
    this.lastQuery = query;
    const best: { at: number; score: number }[] = [];
    let worst = Number.MAX_SAFE_INTEGER;
    for (let at = 0; at < lowered.length; at++) {
      const ruledOut = ruledOutAt[at] ?? 0;
      if (ruledOut > 0 && ruledOut <= shared) continue;
      ruledOutAt[at] = 0;
      const path = lowered[at] ?? '';
      const nameStart = nameStarts[at] ?? 0;
      // Once the list is full, only the ranks that could still enter it are tried.
      const room = worst - path.length;
      if (room <= 0) continue;
      const inName = path.indexOf(query, nameStart);
      let rank: number;
      if (inName >= 0) rank = inName === nameStart ? 0 : 1;
      else if (room <= 2 * RANK) continue;
      else if (!hasLetters(path, 0)) {
        ruledOutAt[at] = query.length;
        continue;
      } else if (path.includes(query)) rank = 2;
      else rank = room > 3 * RANK && hasLetters(path, nameStart) ? 3 : 4;
      const score = rank * RANK + path.length;
      if (score >= worst) continue;
      best.splice(placeAmong(best, score), 0, { at, score });
      if (best.length > most) best.pop();
      worst = best[most - 1]?.score ?? worst;
    }
    return best.map(({ at }) => paths[at] ?? '');
  }
}

/** After those that are as good. */
function placeAmong(best: { score: number }[], score: number): number {
  return best.findLastIndex((each) => each.score <= score) + 1;
}
