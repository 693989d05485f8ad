import { chmodSync, mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensurePrivateFolder } from './files';

test.skipIf(process.platform === 'win32').each([
  [0o755, undefined, 0o700],
  [0o775, expect.stringContaining('not a folder that is private'), 0o775],
  [0o757, expect.stringContaining('not a folder that is private'), 0o757],
])(
  'a readable folder is closed again, and one that others could write in is refused (%#)',
  async (mode, refusal, after) => {
    const folder = mkdtempSync(join(tmpdir(), 'private-'));
    chmodSync(folder, mode);
    expect([await ensurePrivateFolder(folder).catch(String), statSync(folder).mode & 0o777]).toEqual([refusal, after]);
  },
);
