import { expect, test } from 'vitest';
import { splitTypedWords } from './typed-words';

test.each([
  ['--add-dir ~/code ~', ['--add-dir', "/home/o'b c/code", "/home/o'b c"]],
  ['~/"my code"', ["/home/o'b c/my code"]],
  [`'~/a' "b ~/c" \\~/d`, ['~/a', 'b ~/c', '~/d']],
  ['HEAD~ ~other a\\ ~/b', ['HEAD~', '~other', 'a ~/b']],
])('only a bare ~ that starts a word is the home folder: %s', (line, words) => {
  expect(splitTypedWords(line, "/home/o'b c", 'linux')).toEqual(words);
});

test('on Windows too, with either slash', () => {
  expect(splitTypedWords('~\\code ~/docs', 'C:\\Users\\A B', 'win32')).toEqual([
    'C:\\Users\\A B\\code',
    'C:\\Users\\A B/docs',
  ]);
});
