import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '@shared/settings';
import { expect, test, vi } from 'vitest';
import { StoredFile } from './stored-file';

const disk = vi.hoisted(() => ({ isFull: false }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  // The temporary file is made, and the system's always-full device takes the writes.
  const open: typeof real.open = async (path, flags, mode) => {
    const file = await real.open(path, flags, mode);
    if (!disk.isFull || flags !== 'wx') return file;
    await file.close();
    return real.open('/dev/full', 'w');
  };
  return { ...real, open };
});

async function openWith(content: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), 'stored'));
  const path = join(folder, 'settings.json');
  writeFileSync(path, content);
  const warnings: string[] = [];
  const file = await StoredFile.open(path, { version: 1, schema: Settings }, (text) => warnings.push(text));
  const change = (): Promise<void> => {
    file.value.fontSize = 20;
    return file.save();
  };
  return { folder, path, warnings, file, change };
}

test.each([
  ['a BOM and CRLF', '\ufeff{\r\n"version": 1,\r\n"fontSize": 15\r\n}\r\n'],
  ['UTF-16', Buffer.from('\ufeff{"version":1,"fontSize":15}', 'utf16le')],
  ['comments and a trailing comma', '{ // mine\n"fontSize": 15, }'],
])('settings saved with %s read the same', async (_name, content) => {
  const { file, warnings } = await openWith(content);
  expect([file.value.fontSize, warnings]).toEqual([15, []]);
});

test.each([
  ['{"version": 1, "fontS', 'on line 1'],
  ['{"version": 1, "fontSize": "big"}', 'fontSize: Invalid input'],
  ['', 'value expected'],
])('the damaged file %j is set aside, whole', async (content, cause) => {
  const { folder, path, warnings, change } = await openWith(content);
  await change();
  const aside = readdirSync(folder).find((name) => name.includes('.damaged-')) ?? '';
  expect(readFileSync(join(folder, aside), 'utf8')).toBe(content);
  expect(warnings).toEqual([expect.stringContaining(cause)]);
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ version: 1, fontSize: 20 });
});

test('a newer version’s file is refused and never written', async () => {
  const { path, warnings, change } = await openWith('{"version": 2, "fontSize": 15}');
  await expect(change()).rejects.toThrow('changes to it are not saved');
  expect(readFileSync(path, 'utf8')).toBe('{"version": 2, "fontSize": 15}');
  expect(warnings).toEqual([expect.stringContaining('newer Recto')]);
});

test('keys that this version does not know are kept', async () => {
  const { path, change } = await openWith('{"version": 1, "later": true}');
  await change();
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ later: true });
});

test.runIf(process.platform === 'linux')(
  'a full disk gives a message, keeps the old file, and is recovered from',
  async () => {
    const { folder, path, warnings, change } = await openWith('{"fontSize": 15}');
    disk.isFull = true;
    await expect(change()).rejects.toThrow('The disk is full');
    disk.isFull = false;
    expect(warnings).toEqual([expect.stringContaining('The disk is full')]);
    expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['settings.json'], '{"fontSize": 15}']);
    await change();
    expect(JSON.parse(readFileSync(path, 'utf8')).fontSize).toBe(20);
  },
);
