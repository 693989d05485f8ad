import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, type Sandbox } from './sandbox';

/** Data folders as releases wrote them, with `/sandbox` for the folder that they were written under. Never change one. */
const FIXTURES = join(repository, 'e2e', 'fixtures', 'data');

export function unpackDataFolder(version: string, sandbox: Sandbox): void {
  cpSync(join(FIXTURES, version), sandbox.data(), { recursive: true });
  for (const name of readdirSync(sandbox.data(), { recursive: true, encoding: 'utf8' })) {
    const path = sandbox.data(name);
    if (name.endsWith('.json')) writeFileSync(path, sandbox.read(path).replaceAll('/sandbox', sandbox.root));
  }
}
