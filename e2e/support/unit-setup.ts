import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// No unit test can reach the real home or data folder, and each file's temporary files go when it ends.
const root = realpathSync(mkdtempSync(join(tmpdir(), 'recto-unit-')));
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|CLAUDE|CODEX|OPENCODE|RECTO(?!_TEST_)|ANTHROPIC|OPENAI)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: root,
  USERPROFILE: root,
  TMPDIR: root,
  TEMP: root,
  TMP: root,
  RECTO_HOME: join(root, 'recto'),
});
afterAll(() => rmSync(root, { recursive: true, force: true }));
