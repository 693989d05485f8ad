import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Home } from '../system/home/home';
import { startPtyHost } from './host-client';

test('a host that cannot be run at all says where and why, since it has written no log', async () => {
  const home = new Home(mkdtempSync(join(tmpdir(), 'gone-')));
  rmSync(home.root, { recursive: true });
  const starting = startPtyHost(home);
  await expect(starting).rejects.toThrow(`could not be started in ${home.root}: `);
  await expect(starting).rejects.toThrow('ENOENT');
});
