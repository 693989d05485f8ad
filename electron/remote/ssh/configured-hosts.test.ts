import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configuredHosts } from './configured-hosts';

const CONFIG = `# Work
Include conf.d/* config
Host mill oven !cold *.example
  HostName 192.0.2.1
Match host cellar
  User miller
host="shop"
`;

test.each([
  ['as it is', CONFIG],
  ['as Notepad saves it', `\ufeff${CONFIG.replaceAll('\n', '\r\n').trimEnd()}`],
])('offers the names in an ssh config %s, and in what it includes', async (_how, text) => {
  const folder = mkdtempSync(join(tmpdir(), 'ssh-'));
  expect(await configuredHosts(folder)).toEqual([]);
  mkdirSync(join(folder, 'conf.d'));
  writeFileSync(join(folder, 'conf.d', 'more'), 'Host\tmill van # the old one\n');
  writeFileSync(join(folder, 'config'), text);
  expect(await configuredHosts(folder)).toEqual(['mill', 'oven', 'shop', 'van']);
});
