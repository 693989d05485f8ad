import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseJsonc } from '../../system/files/jsonc';
import { Home } from '../../system/home/home';
import { SettingsStore } from './settings-store';

test('a change keeps the comments in settings.json, and what the user wrote there meanwhile', async () => {
  const home = new Home(mkdtempSync(join(tmpdir(), 'settings')));
  onTestFinished(() => rmSync(home.root, { recursive: true }));
  const path = home.path('settings.json');
  const warnings = [];
  const store = await SettingsStore.open(home, (warning) => warnings.push(warning));
  await store.change({ fontSize: 15, memoryWarningMiB: 900 });
  expect(parseJsonc(readFileSync(path, 'utf8'))).toEqual({ version: 1, fontSize: 15, memoryWarningMiB: 900 });

  const halfWritten = '{\n  // For the big screen.\n  "fontSize": 20,\n  "memoryWarningMiB": 900,\n  "editor": "vi';
  writeFileSync(path, halfWritten);
  await store.change({ gpu: false });
  expect([readFileSync(path, 'utf8'), warnings]).toEqual([halfWritten, [expect.stringContaining('on line 5')]]);

  writeFileSync(path, `${halfWritten}m",\n}\n`);
  await store.change({ memoryWarningMiB: undefined });
  const text = readFileSync(path, 'utf8');
  expect(parseJsonc(text)).toEqual({ fontSize: 20, editor: 'vim', gpu: false });
  expect(text).toContain('// For the big screen.');
});
