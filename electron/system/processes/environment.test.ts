import { chmodSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { childEnvironment } from './environment';
import { readLoginEnvironment } from './login-environment';

test('a child gets the user’s variables and none that describe what launched us', () => {
  const own = {
    HOME: '/h',
    CLAUDE_CONFIG_DIR: '/c',
    CODEX_HOME: '/x',
    CLAUDE_CODE_USE_BEDROCK: '1',
    npm_config_prefix: '/n',
  };
  const left = [
    'ELECTRON_RUN_AS_NODE',
    'RECTO_SESSION',
    'TMUX',
    'TERM_PROGRAM',
    'CLAUDECODE',
    'CODEX_THREAD_ID',
    'OPENCODE_PID',
  ];
  expect(childEnvironment({ ...own, ...Object.fromEntries(left.map((name) => [name, '1'])) })).toEqual(own);
});

test('what npm start adds is taken out again', () => {
  const env = { npm_lifecycle_event: 'start', npm_config_prefix: '/p', PATH: '/r/node_modules/.bin:/usr/bin' };
  expect(childEnvironment(env)).toEqual({ PATH: '/usr/bin' });
});

test('what an outer Recto session set for its agent is undone', () => {
  const overrides = JSON.stringify({ OPENCODE_TUI_CONFIG: null, OPENCODE_CONFIG_CONTENT: '{}' });
  const env = { RECTO_OVERRIDES: overrides, OPENCODE_TUI_CONFIG: '/ours', OPENCODE_CONFIG_CONTENT: 'ours' };
  expect(childEnvironment(env)).toEqual({ OPENCODE_CONFIG_CONTENT: '{}' });
});

function shellThat(body: string): string {
  const path = join(mkdtempSync(join(tmpdir(), 'shell')), 'sh');
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

test('the login shell’s values are read whole, past its banner', async () => {
  const SHELL = shellThat('echo "Welcome! A=b"; export NOTE="two\nlines=x" PATH=/first:/bin; eval "$4"; echo bye');
  const { env, problem } = await readLoginEnvironment({ SHELL, PATH: '/bin:/inherited' });
  expect(problem).toBeUndefined();
  expect(env).toEqual({ SHELL, NOTE: 'two\nlines=x', PATH: '/first:/bin:/inherited' });
});

test('a shell that hangs or fails is explained, and the inherited environment is used', async () => {
  const slow = await readLoginEnvironment({ SHELL: shellThat('sleep 60'), PATH: '/bin' }, 50);
  expect(slow).toMatchObject({ env: { PATH: '/bin' }, problem: expect.stringContaining('timed out') });
  expect((await readLoginEnvironment({ SHELL: shellThat('exit 1') })).problem).toContain('exited before');
  expect((await readLoginEnvironment({ SHELL: '/no/such/shell' })).problem).toContain('could not be started');
});
