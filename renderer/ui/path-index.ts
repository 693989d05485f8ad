/** A path's score is its rank times this, plus its length. Lower is better. */
const RANK = 10_000;

/** Matches a text that has these characters in this order. It never goes back, so it takes time in step with the text. */
function inOrder(query: string): RegExp {
  const characters = query.split('').map((each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return new RegExp(`^${characters.map((each) => `[^${each}]*${each}`).join('')}`);
}

/** Finds files by a few letters of their paths. Among 50,000 it takes less than a frame. */
export class PathIndex {
  private readonly entries: { path: string; lowered: string; name: string }[];
  /** The entries that the last query did not rule out. A query that goes on from it need look at no others. */
  private last: { query: string; candidates: PathIndex['entries'] };

  constructor(readonly paths: string[]) {
    this.entries = paths.map((path) => {
      const lowered = path.toLowerCase();
      return { path, lowered, name: lowered.slice(lowered.lastIndexOf('/') + 1) };
    });
    this.last = { query: '', candidates: this.entries };
  }

  /**
   * The best come first: a name that begins with the letters, a name that holds them, a path that holds them, and then
   * a name or a path that has them in order. Among equals the shorter path comes first.
   */
  find(typed: string, most: number): string[] {
    const query = typed.toLowerCase().replace(/\s+/g, '').replace(/^\.\//, '');
    const pattern = inOrder(query);
    const best: { path: string; score: number }[] = [];
    const candidates: PathIndex['entries'] = [];
    let worst = Number.POSITIVE_INFINITY;
    for (const entry of query.startsWith(this.last.query) ? this.last.candidates : this.entries) {
      const { path, lowered, name } = entry;
      // Once the list is full, only the ranks that could still enter it are tried.
      const room = (worst - path.length) / RANK;
      let rank = room;
      if (room > 0 && name.startsWith(query)) rank = 0;
      else if (room > 1 && name.includes(query)) rank = 1;
      else if (room > 2 && lowered.includes(query)) rank = 2;
      else if (room > 3) {
        if (!pattern.test(lowered)) continue;
        rank = pattern.test(name) ? 3 : 4;
      }
      candidates.push(entry);
      if (rank >= room) continue;
      const score = rank * RANK + path.length;
      best.splice(best.findLastIndex((each) => each.score <= score) + 1, 0, { path, score });
      if (best.length > most) best.pop();
      worst = best[most - 1]?.score ?? worst;
    }
    this.last = { query, candidates };
    return best.map(({ path }) => path);
  }
}
