import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// On macOS a socket's path would be too long in the usual folder.
const temporary = process.platform === 'darwin' ? '/tmp' : tmpdir();
// No unit test can reach the real home or data folder, and each file's temporary files go when it ends.
const root = realpathSync.native(mkdtempSync(join(temporary, 'recto-unit-')));
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|CLAUDE|CODEX|OPENCODE|RECTO(?!_TEST_)|ANTHROPIC|OPENAI)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: root,
  USERPROFILE: root,
  LOCALAPPDATA: root,
  APPDATA: root,
  TMPDIR: root,
  TEMP: root,
  TMP: root,
  RECTO_HOME: join(root, 'recto'),
});
afterAll(() => {
  try {
    rmSync(root, { recursive: true, force: true });
  } catch (error) {
    // Windows deletes no file that is open, such as a database, and this process holds some until it ends.
    if (process.platform !== 'win32') throw error;
  }
});
