import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lines, Repository } from '../../e2e/support/repository';
import { renderDiff } from './diff';
import { readDiff } from './diff-files';
import { plainText } from './highlight';
import { decodePage } from './page-text';

/** Each line as "kind old new text". */
function shown(text: string): string[] {
  const rows = renderDiff(text, plainText).matchAll(
    /diff-line (\w+)">.*?data-old="(\d*)" data-new="(\d*)".*?diff-code">(.*?)<\/span>/g,
  );
  return [...rows].map((row) => row.slice(1).join(' '));
}

const names = (text: string) => readDiff(text).map(({ path, oldPath }) => (oldPath ? `${oldPath} → ${path}` : path));

test('a diff is read with a commit message, quoted names, wrong counts and lines that look like headers', () => {
  const quoted = [
    'diff --git "a/\\303\\251.sql" "b/\\303\\251.sql"',
    '--- "a/\\303\\251.sql"',
    '+++ "b/\\303\\251.sql"',
  ];
  const patch = [
    'Subject: Rye',
    '---',
    ...quoted,
    '@@ -5,2 +5,2 @@',
    '--- old',
    '+++ new',
    ' same',
    '+extra',
    '-- ',
    '2.39',
  ].join('\n');
  expect(names(patch)).toEqual(['', 'é.sql', '']);
  expect(shown(patch)).toEqual(['remove 5  -- old', 'add  5 ++ new', 'same 6 6 same', 'add  7 extra']);
});

test('a merge’s combined diff has one sign a line, and the result’s numbers', () => {
  const patch =
    'diff --cc m.txt\nindex 1,2..3\n--- a/m.txt\n+++ b/m.txt\n@@@ -1,3 -1,3 +1,3 @@@\n  one\n- main\n -side\n++both\n  three\n';
  expect(names(patch)).toEqual(['m.txt']);
  expect(shown(patch).map((row) => row.replace(/ \d*/, ''))).toEqual([
    'same 1 one',
    'remove  main',
    'remove  side',
    'add 2 both',
    'same 3 three',
  ]);
});

test.each([
  [['diff']],
  [['diff', '--no-prefix']],
  [['diff', '--binary']],
  [['-c', 'diff.mnemonicPrefix=true', 'diff']],
  [['-c', 'core.quotePath=false', 'diff', '--src-prefix=old/', '--dst-prefix=new/']],
  [['-c', 'diff.suppressBlankEmpty=true', 'diff', '--color']],
])('git %j names each file by its whole path', (args) => {
  const repository = Repository.alone({
    'b/y.txt': 'y\n\nz\n',
    'café.txt': 'c\n',
    'docs/pic.bin': '\0a',
    'gone.txt': 'g\n',
    'moved.txt': lines(20),
    'plan b/run.sh': 'r\n',
    'résumé.txt': 'cv\n',
  });
  repository.git('mv', 'résumé.txt', 'new name.txt');
  repository.git('mv', 'moved.txt', 'b/moved.txt');
  repository.git('rm', '--quiet', 'gone.txt');
  repository.write({
    'a/new.txt': 'n\n',
    'b/moved.txt': lines(21),
    'b/y.txt': 'y\n\nZ\n',
    'café.txt': 'C\n',
    'docs/pic.bin': '\0b',
  });
  repository.git('add', '--all');
  repository.git('update-index', '--chmod=+x', 'plan b/run.sh');
  const patch = repository.git(...args, '--cached');
  expect(names(patch)).toEqual([
    'a/new.txt',
    'moved.txt → b/moved.txt',
    'b/y.txt',
    'café.txt',
    'docs/pic.bin',
    'gone.txt',
    'résumé.txt → new name.txt',
    'plan b/run.sh',
  ]);
  expect(renderDiff(patch, plainText)).not.toMatch(/\\303|literal/);
});

test('the headings of Subversion and of diff -r are no text of their own', () => {
  const hunk = '@@ -1 +1 @@\n-a\n+b\n';
  const svn = `Index: src/a.c\n${'='.repeat(67)}\n--- src/a.c\t(revision 4)\n+++ src/a.c\t(working copy)\n${hunk}`;
  expect(names(`${svn}diff -ru old/b.c new/b.c\n--- old/b.c\t2026-01-01\n+++ new/b.c\t2026-01-02\n${hunk}`)).toEqual([
    'src/a.c',
    'b.c',
  ]);
});

test('no mixture of a diff’s lines is refused', () => {
  const rows = [
    'diff --git a/x b/x',
    'diff --git "a',
    'diff --cc ',
    '--- ',
    '--- "\\9',
    '+++ b/x',
    '@@ -1,2 +1 @@',
    '@@@ -1 -1 +1 @@@',
    '@@ -0,0 +0,0 @@',
    '+a',
    '-b',
    ' c',
    '',
    '-- ',
    '\\ No newline',
    'rename from a',
    'rename to b',
    'GIT binary patch',
    'Index: x',
    'words',
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...rows), { maxLength: 14 }),
      (picked) => typeof renderDiff(picked.join('\n'), plainText) === 'string',
    ),
    { numRuns: 5000, seed: 1 },
  );
});

test('only LF ends a line of a diff, so a lone CR moves no number', async () => {
  const patch = '--- a/a.txt\r\n+++ b/a.txt\r\n@@ -1 +1,3 @@\r\n+wait\r done\r\n same\r\n+last\r\n';
  const [{ hunks }] = readDiff(decodePage(Buffer.from(patch), 'diff'));
  expect(hunks).toMatchObject([{ lines: ['+wait\r done', ' same', '+last'] }]);
});
