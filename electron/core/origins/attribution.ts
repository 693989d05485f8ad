// The rule that says which recorded turn wrote a line. Where it has a doubt it names none.
import { countsOf, type Digests, hasWords, keysIn } from './line-digests';
import { matchLines, NO_MATCH } from './match-lines';
import type { OriginStore, Version } from './store';

/** Git keeps whole seconds, and a turn is noticed a moment after it has begun. */
const CLOCK_SLACK_MS = 5000;
/** This many lines in a row, found in another file, have moved there and are no coincidence. */
const MOVED_LINES = 3;

/** The files that are asked about: a checkout as it is, a snapshot or a commit. */
export interface Files {
  /** Its `commonDir`. */
  repository: string;
  /** The checkout that they are in. A commit is in none. */
  checkout?: { root: string; isLinked: boolean };
  /** No lines for a file that is not there. */
  read(path: string): Promise<Digests>;
}

/** `rivals`: turns in several checkouts wrote it, and nothing tells whose work this is. */
export type Verdict = Version | 'unseen' | 'rivals';

/** What a conversation wrote in one checkout and left standing: each line as "digest path", and whether it is in the files. */
type Work = Map<string, boolean>;

/** A turn that began after a commit was made has no part in it. */
export function isTooLate({ startedAt }: Version, committedAt: number): boolean {
  return startedAt > committedAt + CLOCK_SLACK_MS;
}

function writtenWords({ lines, written }: Version): number[] {
  return Array.from(written, (index) => lines[index] ?? 0).filter(hasWords);
}

function isMostly(found: boolean[]): boolean {
  return found.length > 0 && found.filter(Boolean).length * 2 >= found.length;
}

function onlyOne<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function cached<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

/** Finds the writers of one file's lines. */
export class Attribution {
  private readonly keysAt: (index: number) => number[];
  private readonly counts: Map<number, number>;
  private readonly version = cached((id: number) => this.store.version(id));
  private readonly matches = cached(({ lines }: Version) => matchLines(lines, this.lines));
  private readonly linesIn = cached(async (path: string) => new Set(await this.files.read(path)));
  private readonly work = cached((version: Version) => this.readWork(version));
  /** The indexes of a version's lines that are still in the file of its own name. */
  private readonly stayed = cached(
    async ({ path, lines }: Version) => new Set(matchLines(lines, await this.files.read(path))),
  );

  constructor(
    private readonly store: OriginStore,
    private readonly files: Files,
    private readonly path: string,
    private readonly lines: Digests,
  ) {
    this.keysAt = keysIn(lines);
    this.counts = countsOf(lines);
  }

  async writerOf(index: number, committedAt: number = Infinity): Promise<Verdict> {
    const line = this.lines[index] ?? 0;
    const ids = this.store.versionsWriting(this.files.repository, this.path, this.keysAt(index));
    const latestByCheckout = new Map<string, Version>();
    for (const id of ids.sort((a, b) => b - a)) {
      const version = this.version(id);
      if (!version || isTooLate(version, committedAt) || latestByCheckout.has(version.root)) continue;
      const was = this.matches(version)[index] ?? NO_MATCH;
      if (version.written.has(was)) {
        if ((await this.isSameFile(version, index)) && (await this.hasArrived(version)))
          latestByCheckout.set(version.root, version);
      } else if (was === NO_MATCH && hasWords(line) && this.counts.get(line) === 1 && version.path === this.path) {
        // This turn wrote the same words, and they may be the ones that are left. So no earlier turn is sure.
        if (await this.hasArrived(version)) break;
      }
    }
    return this.choose([...latestByCheckout.values()]);
  }

  /** Whether the file was renamed or the line moved here. A copy is the work of whoever made it. */
  private async isSameFile(version: Version, index: number): Promise<boolean> {
    if (version.path === this.path) return true;
    const matches = this.matches(version);
    const was = matches[index] ?? NO_MATCH;
    const isRenamed = isMostly(Array.from(version.lines.filter(hasWords), (line) => this.counts.has(line)));
    const inRow = (step: number): number => {
      let count = 0;
      while (count < MOVED_LINES && was + step * count >= 0 && matches[index + step * count] === was + step * count)
        count++;
      return count;
    };
    return (isRenamed || inRow(1) + inRow(-1) - 1 >= MOVED_LINES) && !(await this.stayed(version)).has(was);
  }

  /** Work from another checkout may never have landed, and one line of it here would then be someone else's. */
  private async hasArrived(version: Version): Promise<boolean> {
    if (version.root === this.files.checkout?.root) return true;
    if (isMostly(writtenWords(version).map((line) => this.counts.has(line)))) return true;
    return isMostly([...(await this.work(version)).values()]);
  }

  private async readWork(version: Version): Promise<Work> {
    const work: Work = new Map();
    for (const [path, versions] of Map.groupBy(this.store.versionsBeside(version), (each) => each.path)) {
      const standing = new Set(versions.find(({ lines }) => lines.length > 0)?.lines);
      const present = path === version.path ? this.counts : await this.linesIn(path);
      for (const line of versions.flatMap(writtenWords))
        if (standing.has(line)) work.set(`${line} ${path}`, present.has(line));
    }
    return work;
  }

  /** Between attempts that each wrote the line, the lines that only one of them wrote decide. */
  private async choose(claims: Version[]): Promise<Verdict> {
    const { checkout } = this.files;
    const own = claims.find(({ root }) => root === checkout?.root);
    if (claims.length < 2) return claims[0] ?? 'unseen';
    if (own && (checkout?.isLinked || own === claims[0])) return own;
    const works = await Promise.all(claims.map(this.work));
    const having = (isPresent: boolean): Version[] =>
      claims.filter((_, at) =>
        [...(works[at] ?? [])].some(
          ([line, isThere]) => isThere === isPresent && works.every((other, rank) => rank === at || !other.has(line)),
        ),
      );
    const [proven, lacking] = [having(true), having(false)];
    const whole = claims.filter((claim) => !lacking.includes(claim));
    const likely = [proven, whole].find(({ length }) => length > 0) ?? claims;
    const landed = likely.filter(({ hasLanded }) => hasLanded);
    return onlyOne(likely) ?? (own ? undefined : onlyOne(landed)) ?? 'rivals';
  }
}
