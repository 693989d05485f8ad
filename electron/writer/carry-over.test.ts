import fc from 'fast-check';
import { expect, test } from 'vitest';
import { carryOver } from './carry-over';

const row = fc.record({
  isCrlf: fc.boolean(),
  fate: fc.constantFrom('kept', 'kept', 'changed', 'removed', 'followed'),
});
const half = fc.array(row, { maxLength: 12 });

/** Lines of their own, with `fate` applied to each if `isEdited`. On disk each keeps its own line end. */
function textOf(name: string, rows, isEdited: boolean, isOnDisk: boolean): string {
  const texts = rows.map(({ isCrlf, fate }, at) => {
    const line = `${name} ${at}${isOnDisk && isCrlf ? '\r\n' : '\n'}`;
    return isEdited
      ? { kept: line, changed: `new ${line}`, removed: '', followed: `${line}after ${line}` }[fate]
      : line;
  });
  return texts.join('');
}

test('a change to one half of a file is made, and the other half keeps its later edits and its every byte', () => {
  fc.assert(
    fc.property(half, half, fc.boolean(), (changed, other, isFirst) => {
      const file = (own: string, rest: string) =>
        Buffer.from(isFirst ? `${own}between\n${rest}` : `${rest}between\n${own}`);
      const untouched = textOf('other', other, true, true);
      const result = carryOver({
        from: file(textOf('own', changed, false, false), textOf('other', other, false, false)),
        to: file(textOf('own', changed, true, false), textOf('other', other, false, false)),
        now: file(textOf('own', changed, false, true), untouched),
      }).toString();
      const [own, rest] = isFirst ? result.split('between\n') : result.split('between\n').reverse();
      expect([own.replaceAll('\r', ''), rest]).toEqual([textOf('own', changed, true, false), untouched]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
