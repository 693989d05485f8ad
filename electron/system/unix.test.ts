// The rules for macOS and Ubuntu 24.04, with the system's answers passed in. None has been run there.

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../e2e/support/agent-homes';
import { checkKeychain } from '../cli/doctor-keychain';
import { presentOrigin, stalenessOf } from '../pty-host/host-origin';
import { explainFailure } from '../remote/ssh/remote-shell';
import { sandboxFault } from './home/chromium-sandbox';
import { Home } from './home/home';
import { shLauncherText } from './home/launchers';
import { ProcessDetails } from './processes/process-details';

const onUnix = test.skipIf(process.platform === 'win32');

test('on macOS a process’s command line, folder and variables come from ps and lsof', async () => {
  const answers = {
    'comm=': '/Applications/My Apps/codex\n',
    'command=': '/Applications/My Apps/codex resume 7\n',
    'pid=,command=':
      '  7 opencode HOME=/u RECTO_SESSION=ab\n  8 opencode RECTO_SESSION=abc TERM=x\n 19 sh RECTO_SESSION=ab A=1\n',
    cwd: 'p7\nfcwd\nn/Users/me/my shop\n',
  };
  const mac = new ProcessDetails('darwin', async (_file, args) => answers[args.find((word) => word in answers)]);
  expect(await mac.commandLineOf(7)).toEqual(['/Applications/My Apps/codex', 'resume', '7']);
  expect(await mac.workingFolderOf(7)).toBe('/Users/me/my shop');
  expect((await mac.readVariables())('RECTO_SESSION=ab')).toEqual([7, 19]);
});

test('on macOS a host is stale once its login session or executable is not ours', async () => {
  const present = await presentOrigin('darwin', async () => 'auid=501\nmask.success=0x0\nasid=100012\n');
  expect(present.loginSession).toBe('100012');
  const noted = [present, { ...present, loginSession: '100007' }, { ...present, executable: 'old' }, undefined];
  expect(noted.map((origin) => stalenessOf(origin, present))).toEqual([undefined, 'login', 'replaced', 'replaced']);
  expect(stalenessOf(undefined, await presentOrigin('linux'))).toBeUndefined();
});

test('on macOS "No route to host" names the permission that may be missing', () => {
  const said = 'ssh: connect to host mill port 22: No route to host';
  expect(explainFailure(said, 'darwin')).toContain('Local Network');
  expect([explainFailure(said, 'linux'), explainFailure('Timed out', 'darwin')]).toEqual([said, 'Timed out']);
});

test('on a Mac that is reached by ssh, doctor says if the keychain is locked and Claude Code needs it', async () => {
  const locked = () => Promise.reject(new Error('User interaction is not allowed.'));
  const env = { SSH_CONNECTION: 'any' };
  expect(await checkKeychain(env, 'darwin', locked)).toMatchObject([{ name: 'Keychain', status: 'warn' }]);
  expect([
    await checkKeychain(env, 'darwin', async () => ''),
    await checkKeychain({ ...env, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' }, 'darwin', locked),
    await checkKeychain({}, 'darwin', locked),
    await checkKeychain(env, 'linux', locked),
  ]).toEqual([[], [], [], []]);
});

onUnix('where user namespaces are restricted, the sandbox needs a setuid helper or the deb’s profile', () => {
  const root = mkdtempSync(join(tmpdir(), 'system'));
  const [executable, helper] = ['recto', 'chrome-sandbox'].map((name) =>
    writeFile(join(root, 'my app', name), '', 0o755),
  );
  expect(sandboxFault(executable, root)).toBeUndefined();
  writeFile(join(root, 'proc/sys/kernel/apparmor_restrict_unprivileged_userns'), '1\n');
  expect(sandboxFault(executable, root).fix).toBe(`sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`);
  chmodSync(helper, 0o4755);
  expect(sandboxFault(executable, root) === undefined).toBe(process.getuid() === 0);
  chmodSync(helper, 0o755);
  writeFile(join(root, 'etc/apparmor.d/recto'), `profile "recto" "${executable}" flags=(unconfined) { userns, }`);
  expect(sandboxFault(executable, root)).toBeUndefined();
});

onUnix('a launcher carries the user’s Node variables under other names', () => {
  const launcher = writeFile(join(tmpdir(), 'launcher'), shLauncherText(new Home(), ['/usr/bin/env', '-0']), 0o755);
  const env = { NODE_OPTIONS: '--require "a b"', NODE_EXTRA_CA_CERTS: '/company.pem' };
  const variables = execFileSync(launcher, { env, encoding: 'utf8' }).split('\0');
  expect(variables.filter((line) => /NODE_(OPT|EXTRA)/.test(line)).sort()).toEqual([
    'RECTO_CARRIED_NODE_EXTRA_CA_CERTS=/company.pem',
    'RECTO_CARRIED_NODE_OPTIONS=--require "a b"',
  ]);
});
