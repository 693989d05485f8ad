import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import { detectFormat } from './formats';
import { elementsOf, parseHtml, textOf } from './html-tree';
import { renderPage } from './render';

async function read(content: string | Buffer, name = 'sales.csv') {
  const bytes = Buffer.from(content);
  const { html, warnings } = await renderPage(bytes, detectFormat(bytes, name));
  const elements = elementsOf(parseHtml(html).document);
  const named = (tag: string) => elements.filter(({ tagName }) => tagName === tag);
  const rows = named('tr').map((row) => elementsOf(row).slice(1).map(textOf));
  return { rows, notes: named('p').map(textOf), plain: named('pre').map(textOf).join(), warnings };
}

const CLEAN = 'Loaf,Note\nRye,"dark, ""sour""\nand <b>dense"\nSpelt,light\n';
const ROWS = [
  ['Loaf', 'Note'],
  ['Rye', 'dark, "sour"\nand <b>dense'],
  ['Spelt', 'light'],
];
const separatedBy = (mark: string): string => CLEAN.replace(/,(?! )/g, mark);

test.each([
  ['as it is', CLEAN, 'a.csv'],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'A.CSV'],
  ['with semicolons', separatedBy(';'), 'a.csv'],
  ['with its separator named', `sep=:\n${separatedBy(':')}`, 'a.csv'],
  ['with empty rows', `\n${CLEAN},\n\n`, 'a.csv'],
  ['with tabs', separatedBy('\t'), 'a.tsv'],
  ['as UTF-16 with tabs', Buffer.from(`\ufeff${separatedBy('\t')}`, 'utf16le'), 'a.csv'],
])('a table saved %s reads the same', async (_how, content, name) => {
  expect(await read(content, name)).toEqual({ rows: ROWS, notes: [], plain: '', warnings: [] });
});

test('a title stands above the table, decimal commas stay in their cells, and a ragged row keeps all of its', async () => {
  expect(await read('Sales in May\n\nLoaf;Price, net\nRye;1,5\nSpelt;2,25;new\nOat\nBun;0,5')).toMatchObject({
    notes: ['Sales in May'],
    rows: [['Loaf', 'Price, net', ''], ['Rye', '1,5'], ['Spelt', '2,25', 'new'], ['Oat'], ['Bun', '0,5']],
  });
  expect((await read('Loaf\nRye\nOat')).rows).toEqual([['Loaf'], ['Rye'], ['Oat']]);
});

test('in TSV with no quoting, a quotation mark is part of its cell', async () => {
  expect((await read('a\tb\n"Best" rye\t12"\n', 'a.tsv')).rows[1]).toEqual(['"Best" rye', '12"']);
});

test('what cannot be read as a table is shown as it is, and both the page and the reply say why', async () => {
  const warnings = [expect.stringMatching(/^From line 3 on.*quotation mark is not closed/)];
  expect(await read('a,b\n1,2\n3,"4\n5,6\n')).toEqual({
    rows: [
      ['a', 'b'],
      ['1', '2'],
    ],
    plain: '3,"4\n5,6\n',
    notes: warnings,
    warnings,
  });
  const long = await read(`${'a,b\n'.repeat(LIMITS.tableCells / 2)}last,row`);
  expect([long.rows.length, long.plain]).toEqual([LIMITS.tableCells / 2, 'last,row']);
  expect(long.warnings).toEqual([expect.stringContaining(`over ${LIMITS.tableCells} cells`)]);
  expect((await read(Buffer.from('a,b\nCafé,1', 'latin1'))).warnings).toEqual([expect.stringContaining('UTF-8')]);
});
