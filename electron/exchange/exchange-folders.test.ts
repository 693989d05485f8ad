import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Home } from '../system/home/home';
import { Exchange } from './exchange';
import { clearReports, removeExchange } from './exchange-folders';

/** Writes one more file as soon as the removal has taken the first, and so has listed the folder. */
async function writeDuringRemoval(folder: string): Promise<void> {
  while (existsSync(join(folder, '0'))) await nextTurn();
  try {
    writeFileSync(join(folder, 'late'), '');
  } catch {
    // The folder has gone already.
  }
}

test.each([removeExchange, clearReports])('%o succeeds though a late report comes meanwhile', async (remove) => {
  const root = mkdtempSync(join(tmpdir(), 'exchange'));
  const exchange = new Exchange(new Home(root), 'tab', join(root, 'drop', 'tab'));
  mkdirSync(exchange.agentFolder, { recursive: true });
  for (let name = 0; name < 200; name++) writeFileSync(join(exchange.agentFolder, `${name}`), '');
  await Promise.all([remove(exchange), writeDuringRemoval(exchange.agentFolder)]);
  expect(existsSync(join(exchange.agentFolder, '199'))).toBe(false);
  expect(existsSync(exchange.root)).toBe(remove === clearReports);
});
