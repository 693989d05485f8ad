import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainLog, withoutDraftMark, withoutQuickActions } from './text';

test('no text keeps a line that GitLab would carry out, and none loses a word', () => {
  const piece = fc.constantFrom(
    '/',
    'merge',
    'CLOSE',
    '/merge',
    'mer',
    'ge',
    ' ',
    '\t',
    '\n',
    '\r',
    '\r\n',
    '```',
    'x',
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const visible = (each: string): string => each.replace(/[\s\\]/g, '');
  const holds = fc.property(text, (given) => {
    const sent = withoutQuickActions(given);
    expect(sent.replaceAll('\r', '').trim()).not.toMatch(/^\/(merge|close)(\s|$)/im);
    expect(visible(sent)).toBe(visible(given));
  });
  fc.assert(holds, { seed: 7, numRuns: 3000 });
});

test('a path and a slash within a line are left as they are', () => {
  const text = '/usr/bin/env is missing\nsee /merge\n// a comment';
  expect(withoutQuickActions(text)).toBe(text);
});

test("a title loses only GitLab's marks of a draft", () => {
  const titles = ['Draft: Rye', '[Draft] draft: Rye', 'Drafts are kept'];
  expect(titles.map(withoutDraftMark)).toEqual(['Rye', 'Rye', 'Drafts are kept']);
});

test('a log loses its time stamps, sections and overwritten lines', () => {
  const trace = [
    '2025-03-01T10:00:00.000001Z 00O section_start:1740823200:step_script[collapsed=true]\r\x1b[0K\x1b[32;1m$ npm test\x1b[0;m',
    '2025-03-01T10:00:01.000001Z 01O 10%\r100%\r',
    '2025-03-01T10:00:02.000001Z 01E FAIL ',
    '2025-03-01T10:00:02.000002Z 01E+crust.test.ts',
    '2025-03-01T10:00:03.000001Z 00O section_end:1740823203:step_script\r\x1b[0K',
  ];
  expect(plainLog(trace.join('\n'))).toBe('$ npm test\n100%\nFAIL crust.test.ts\n');
});
