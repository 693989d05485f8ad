import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../e2e/support/random';
import { Attribution } from './attribution';
import { digestsOf } from './line-digests';
import { newLines } from './match-lines';
import { OriginStore } from './store';

/** The model: each line carries its writer, a turn's id or 0 for the user. A file is a list of functions. */
type Line = { text: string; writer: number };
type File = Line[][];

const COMMON = ['  return null;', '', '  }', '  await refreshEverything(basket);'];
const SEEDS = 80;

function digests(file: File, lineEnd = '\n') {
  return digestsOf(Buffer.from(file.flatMap((lines) => lines.map(({ text }) => text + lineEnd)).join('')));
}

function editor(random: () => number) {
  let names = 0;
  const below = (count: number) => Math.floor(random() * count);
  const fresh = () => (random() < 0.5 ? `  x = ${++names};` : `  const weight${++names} = weigh(basket);`);
  const newFunction = (writer: number) =>
    [`function f${++names}() {`, fresh(), COMMON[below(COMMON.length)], fresh(), '}', ''].map((text) => ({
      text,
      writer,
    }));
  const edit = (file: File, writer: number): File => {
    const at = below(file.length);
    const lines = file[at];
    const inside = 1 + below(lines.length - 3);
    const line = { text: fresh(), writer };
    const edits = [
      () => file.toSpliced(below(file.length + 1), 0, newFunction(writer)),
      () => file.toSpliced(at, 1).toSpliced(below(file.length), 0, lines),
      () => (file.length > 2 ? file.toSpliced(at, 1) : file),
      () => file.with(at, newFunction(writer)),
      () => file.with(at, lines.with(inside, line)),
      () => file.with(at, lines.toSpliced(inside, 0, line)),
      // With a line of its own on either side, since nobody could tell which of two equal neighbours is the new one.
      () =>
        file.with(
          at,
          lines.toSpliced(inside, 0, line, { text: COMMON[below(COMMON.length)], writer }, { text: fresh(), writer }),
        ),
    ];
    return edits[below(edits.length)]();
  };
  return { below, newFunction, edit };
}

test('no line is ever given to a turn that did not write it, and nearly all that are one of a kind are known', async () => {
  const store = await OriginStore.open(join(mkdtempSync(join(tmpdir(), 'origins')), 'origins'));
  const tally = { own: 0, ownKnown: 0, braces: 0, bracesKnown: 0 };
  const wrong = [];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = seededRandom(seed * 7919);
    const { below, newFunction, edit } = editor(random);
    const repository = `seed ${seed}`;
    const states: File[] = [[newFunction(0), newFunction(0), newFunction(0)]];
    const turnIds = new Map<number, number>();
    let file = states[0];
    for (let step = 1; step <= 14; step++) {
      const [before, act] = [file, random()];
      const writer = act < 0.6 ? step : 0;
      if (act > 0.9) file = states[below(states.length)];
      else for (let count = 1 + below(3); count > 0; count--) file = edit(file, writer);
      states.push(file);
      if (!writer) continue;
      const conversation = { agent: 'claude', id: repository };
      const version = {
        path: 'a.ts',
        change: '',
        lines: digests(file),
        written: newLines(digests(before), digests(file)),
      };
      const turn = { repository, root: 'main', conversation, startedAt: step, at: step, wasShared: false };
      turnIds.set(writer, store.add(turn, [version]));
    }

    const [path, lines] = [random() < 0.3 ? 'renamed.ts' : 'a.ts', digests(file, random() < 0.3 ? '\r\n' : '\n')];
    const read = async (asked: string) => (asked === path ? lines : new Uint32Array());
    const attribution = new Attribution(
      store,
      { repository, checkout: { root: 'main', isLinked: false }, read },
      path,
      lines,
    );
    for (const [index, { text, writer }] of file.flat().entries()) {
      const verdict = await attribution.writerOf(index);
      const isKnown = typeof verdict !== 'string';
      if (isKnown && verdict.turn !== turnIds.get(writer)) wrong.push({ seed, line: index + 1, text });
      if (!writer || path !== 'a.ts') continue;
      if (text.includes('const weight'))
        Object.assign(tally, { own: tally.own + 1, ownKnown: tally.ownKnown + Number(isKnown) });
      if (text === '}')
        Object.assign(tally, { braces: tally.braces + 1, bracesKnown: tally.bracesKnown + Number(isKnown) });
    }
  }
  store.close();
  expect(wrong).toEqual([]);
  expect(tally.ownKnown).toBeGreaterThan(tally.own * 0.95);
  expect(tally.bracesKnown).toBeGreaterThan(tally.braces / 4);
});
