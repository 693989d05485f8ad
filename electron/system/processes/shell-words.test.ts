import { execFileSync } from 'node:child_process';
import { quoteWord } from '@shared/quote';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitWords as splitOn } from './shell-words';

const splitWords = (line) => splitOn(line, 'linux');

test.skipIf(process.platform === 'win32')('a quoted word reaches a real shell’s program unchanged', () => {
  const words = ["it's", '$(reboot)', '`id`', 'a b', '', '*', '\\', '"', 'new\nline', '~'];
  const output = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteWord).join(' ')}`]);
  expect(output.toString().split('\0').slice(0, -1)).toEqual(words);
});

test('splitting undoes quoting', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      expect(splitWords(words.map(quoteWord).join(' '))).toEqual(words);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('nothing is expanded, and what only a shell could do is refused', () => {
  expect(splitWords('--model "a b" $HOME *.ts')).toEqual(['--model', 'a b', '$HOME', '*.ts']);
  expect(() => splitWords('a | b')).toThrow('put "|" in quotes');
  expect(() => splitWords('--name "open')).toThrow('quote is not closed');
});
