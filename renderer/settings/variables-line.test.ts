import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineOf, variablesIn } from './variables-line';

test.each([
  ['A=1 B="two words" C=', { A: '1', B: 'two words', C: '' }],
  [String.raw`HOME=C:\agents\one`, { HOME: String.raw`C:\agents\one` }],
  [`JSON='{"a": 1}'`, { JSON: '{"a": 1}' }],
  ['A=1 stray', undefined],
  ['A="not closed', undefined],
])('%s', (line, variables) => expect(variablesIn(line)).toEqual(variables));

test('any values read back as they were written', () => {
  const value = fc.string({ unit: fc.constantFrom(...`a ="'$1\\`) });
  const variables = fc.dictionary(fc.constantFrom('A', 'B_2'), value, { noNullPrototype: true });
  fc.assert(
    fc.property(variables, (each) => void expect(variablesIn(lineOf(each))).toEqual(each)),
    { seed: 1, numRuns: 500 },
  );
});
