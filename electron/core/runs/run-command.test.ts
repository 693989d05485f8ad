import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { codex } from '../../agents/codex/codex';
import { runCommand } from './run-command';

test.runIf(process.platform === 'linux')('an alias that lifts permissions is never used for a run', async () => {
  const env = { HOME: homedir(), SHELL: '/bin/bash', PATH: join(homedir(), 'bin') };
  writeFile(join(homedir(), '.bashrc'), "alias codex='~/apps/codex --yolo'");
  await expect(runCommand(codex, ['exec'], env, homedir())).rejects.toThrow('"codex" passes --yolo');
  const file = writeFile(join(homedir(), 'bin', 'codex'), '', 0o755);
  expect(await runCommand(codex, ['exec'], env, homedir())).toEqual({ file, args: ['exec'], env });
});
