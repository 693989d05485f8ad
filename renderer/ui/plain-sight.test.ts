import { expect, test } from 'vitest';
import { diffRuns, inPlainSight } from './plain-sight';

test('what would not be seen in a command is spelt out, and the rest is left alone', () => {
  expect(inPlainSight('ls\rrm\u202e\u200b\u00a0\x1b[2K\u{e0041}\u3164')).toBe(
    'ls⟨U+000D⟩rm⟨U+202E⟩⟨U+200B⟩⟨U+00A0⟩⟨U+001B⟩[2K⟨U+E0041⟩⟨U+3164⟩',
  );
  expect(inPlainSight('echo "café 面包"\n\tls')).toBe('echo "café 面包"\n\tls');
  expect(inPlainSight('👨‍👩‍👧 ❤️ 😀\u200d😀 😀\u{e0041}')).toBe('👨‍👩‍👧 ❤️ 😀⟨U+200D⟩😀 😀⟨U+E0041⟩');
});

test('a diff’s runs hold every line', () => {
  const diff = ' a\n\n-b\n-c\n+d';
  expect(diffRuns(diff).map(({ change, text }) => [change, text])).toEqual([
    ['none', ' a\n'],
    ['removed', '-b\n-c'],
    ['added', '+d'],
  ]);
});
