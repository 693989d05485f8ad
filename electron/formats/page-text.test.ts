import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NOT_UTF8 } from '@shared/page-notes';
import { expect, onTestFinished, test } from 'vitest';
import { embedFiles } from './embed';
import { renderPage } from './render';

test.each(['markdown', 'csv', 'text', 'diff', 'html'] as const)('%s that is not UTF-8 is warned of', async (format) => {
  expect((await renderPage(Buffer.from('Café', 'latin1'), format)).warnings).toEqual([NOT_UTF8]);
  for (const bytes of [Buffer.from('Café �'), Buffer.from('\ufeffCafé', 'utf16le')])
    expect((await renderPage(bytes, format)).warnings).toEqual([]);
});

test('only HTML can declare another charset', async () => {
  const bytes = Buffer.from('<meta charset="windows-1252">Café', 'latin1');
  expect((await renderPage(bytes, 'html')).warnings).toEqual([]);
  expect((await renderPage(bytes, 'text')).warnings).toEqual([NOT_UTF8]);
});

test('the warning is not lost when an image is embedded', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'page-text'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.png'), 'PNG');
  const bytes = await embedFiles(Buffer.from('Café ![](a.png)', 'latin1'), 'markdown', join(folder, 'menu.md'));
  expect(await renderPage(bytes, 'markdown')).toMatchObject({
    html: expect.stringContaining('data:image/png'),
    warnings: [NOT_UTF8],
  });
});
