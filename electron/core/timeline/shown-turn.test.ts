import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { shownTurn } from './shown-turn';

test('edits are named from the checkout’s top, and those outside it are told apart', () => {
  const outside = [resolve('/shop-retry/a.ts'), '../notes.md'];
  const turn = { at: 1, edits: [resolve('/shop/src/a.ts'), 'b.ts', ...outside] };
  expect(shownTurn(turn, false, { root: resolve('/shop'), records: [] })).toMatchObject({
    edits: ['src/a.ts', 'b.ts', ...outside],
    editsOutside: outside,
  });
  expect(shownTurn(turn, false, { records: [] }).editsOutside, 'with no checkout, each opens as a path does').toEqual(
    [],
  );
});
