// What can be checked here of the code for macOS and Windows, none of which has been run on them.

import { readdirSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { COMMANDS } from '@shared/commands';
import { expect, test } from 'vitest';
import manifest from '../../e2e/agents/package.json';
import { CODING_AGENTS } from '../agents/registry';
import { logError, logTo } from '../system/files/log';
import { defaultRoot, Home } from '../system/home/home';
import { shellCommand, windowsCommand } from '../system/processes/command-line';
import { parseLsof } from '../system/processes/listening-ports';
import { parsePs } from '../system/processes/process-list';
import { menuTemplate } from './menu-template';

const env = { COMSPEC: 'C:\\Windows\\cmd.exe', SHELL: '/bin/zsh' };

test('each system has its usual data folder, and on Windows two homes have pipes of their own', () => {
  expect(defaultRoot('darwin', {})).toBe(join(homedir(), 'Library', 'Application Support', 'Recto'));
  expect(defaultRoot('win32', { LOCALAPPDATA: 'Local' })).toBe(join('Local', 'Recto'));
  const [one, other] = ['one', 'other'].map((name) => new Home(join(tmpdir(), name)).socket('host', 'win32'));
  expect(one).toMatch(/^\\\\\.\\pipe\\recto-[\w-]+-host$/);
  expect(one).not.toBe(other);
});

test('a .cmd agent is started through cmd.exe, and its arguments stay text', () => {
  expect(windowsCommand('C:\\a b\\codex.cmd', ['a&b', '"%P%"', 'dir\\'], env, 'win32')).toEqual({
    file: env.COMSPEC,
    line: '/d /s /c "C:\\a^ b\\codex.cmd ^^^"a^^^&b^^^" ^^^"\\^^^"^^^%P^^^%\\^^^"^^^" ^^^"dir\\\\^^^""',
  });
  expect(() => windowsCommand('codex.cmd', ['a\nb'], env, 'win32')).toThrow('line break');
  expect(windowsCommand('claude.exe', ['a&b'], env, 'win32')).toBeUndefined();
  expect(windowsCommand('codex.cmd', [], env, 'darwin')).toBeUndefined();
});

test('a line for the shell reaches it as it was written', () => {
  expect(shellCommand('a && b', env, 'darwin')).toEqual(['/bin/zsh', '-c', 'a && b']);
  const [file, ...args] = shellCommand('echo "a" && b', env, 'win32');
  expect(windowsCommand(file, args, env, 'win32')?.line).toBe('/d /s /c "echo "a" && b"');
});

test('processes and ports are read from the output of ps and lsof', () => {
  expect(
    parsePs('  7   1   7   9 Ss   Fri Dec 25 10:00:00 2026\n  8   7   7   9 Z    Fri Dec 25 10:00:01 2026\n'),
  ).toMatchObject([{ pid: 7, parent: 1, foreground: 9, started: 'Fri Dec 25 10:00:00 2026' }]);
  expect(parseLsof('p7\nf5\nn*:4100\nf6\nn[::1]:4101\np9\nn127.0.0.1:80\n')).toEqual([
    [7, 4100],
    [7, 4101],
    [9, 80],
  ]);
});

test.each([true, false])('the menus hold every command once (macOS: %s)', (isMac) => {
  const menus = menuTemplate(isMac, () => {});
  const items = menus.flatMap(({ submenu = [] }) => submenu).filter(({ id }) => id);
  expect(items.map(({ id }) => id).sort()).toEqual(Object.keys(COMMANDS).sort());
  expect(items.find(({ id }) => id === 'close-tab').accelerator).toBe(isMac ? 'Cmd+W' : 'Ctrl+Shift+W');
  expect(menus.some(({ role }) => role === 'editMenu')).toBe(isMac);
});

test('the versions that doctor calls tested are the pinned ones', () => {
  const tested = CODING_AGENTS.flatMap(({ program }) => program.testedVersion ?? []);
  expect(tested.sort()).toEqual(Object.values(manifest.dependencies ?? manifest.devDependencies).sort());
});

test('a log is rotated', () => {
  const path = join(tmpdir(), 'logs', 'main.log');
  logTo(path);
  for (let count = 0; count < 5; count++) logError('x'.repeat(600_000));
  expect(readdirSync(dirname(path))).toEqual(['main.log', 'main.log.1']);
  expect(statSync(path).size).toBeLessThan(1_300_000);
});
