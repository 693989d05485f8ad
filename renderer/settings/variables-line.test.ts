import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineOf, variablesIn } from './variables-line';

test.each([
  ['linux', 'A=1 B="two words" C=', { A: '1', B: 'two words', C: '' }],
  ['linux', String.raw`A="say \"hi\"" B=a\ b C='it'\''s'`, { A: 'say "hi"', B: 'a b', C: "it's" }],
  ['linux', `JSON='{"a": 1}'`, { JSON: '{"a": 1}' }],
  ['win32', String.raw`HOME=C:\agents\one`, { HOME: String.raw`C:\agents\one` }],
])('on %s: %s', (platform, line, variables) => expect(variablesIn(line, platform)).toEqual(variables));

test.each([
  ['A=two words', '"words" is not NAME=value'],
  ['A="not closed', 'A quote is not closed'],
])('%s is refused', (line, refusal) => expect(() => variablesIn(line, 'linux')).toThrow(refusal));

test.each(['linux', 'win32'])('on %s any values read back as they were written', (platform) => {
  const value = fc.string({ unit: fc.constantFrom(...`a ="'$1%#*\\`) });
  const variables = fc.dictionary(fc.constantFrom('A', 'B_2'), value, { noNullPrototype: true });
  fc.assert(
    fc.property(variables, (each) => void expect(variablesIn(lineOf(each, platform), platform)).toEqual(each)),
    { seed: 1, numRuns: 1000 },
  );
});
