// The rules for Windows, with the platform passed in. None has been run there.

import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quoteOn } from '@shared/quote';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hookShellOf } from '../agents/claude/hook-shell';
import { pasteRestOn } from '../agents/codex/input-box';
import { renamePatiently } from './files/rename';
import { Home } from './home/home';
import { connectTo, listenOn } from './home/sockets';
import { FrameSocket, listenPrivately } from './link/frame-socket';
import { splitWords } from './processes/shell-words';
import { withStoredVariables } from './shell/windows-environment';

vi.mock('node:fs/promises', { spy: true });

test('a backslash is part of a path', () => {
  const line = String.raw`--add-dir C:\Users\O'Brien\x\ "C:\Program Files (x86)\a" \\server\share 'a b' say\"hi\" "end\\"`;
  expect(splitWords(line, 'win32')).toEqual([
    '--add-dir',
    "C:\\Users\\O'Brien\\x\\",
    'C:\\Program Files (x86)\\a',
    '\\\\server\\share',
    'a b',
    'say"hi"',
    'end\\',
  ]);
  expect(() => splitWords('"C:\\open', 'win32')).toThrow('quote is not closed');
});

test('a dropped path is quoted as cmd.exe reads it, and splitting undoes that', () => {
  const paths = ['C:\\code\\a.ts', 'C:\\my code\\a&b', '%PATH%'];
  expect(paths.map((path) => quoteOn('win32', path))).toEqual([
    'C:\\code\\a.ts',
    '"C:\\my code\\a&b"',
    '""^%"PATH"^%""',
  ]);
  const word = fc.string({ unit: fc.constantFrom(...'ab \\"\'&') });
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(words.map((each) => quoteOn('win32', each)).join(' '), 'win32')).toEqual(words);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('Claude Code’s hooks are written for Git Bash where that is there, and otherwise for PowerShell', async () => {
  const launcher = "C:\\Users\\O'Brien\\bin\\recto-hook";
  const home = { shLauncher: () => launcher, launcher: () => `${launcher}.cmd` };
  const env = { PATH: 'C:\\Windows;D:\\Git\\cmd' };
  const bash = await hookShellOf(env, 'win32', async (path) => path === 'D:\\Git\\bin\\bash.exe');
  expect([bash.prefix[0], bash.hookLine(home, 'start', 'C:\\R&D')]).toEqual([
    'D:\\Git\\bin\\bash.exe',
    "'C:/Users/O'\\''Brien/bin/recto-hook' start 'C:/R&D'",
  ]);
  const other = await hookShellOf(env, 'win32', async () => false);
  expect([other.prefix[0], other.hookLine(home, 'start', 'C:\\R&D')]).toEqual([
    'powershell.exe',
    "$env:RECTO_HOOK_FOLDER = 'C:\\R&D'; & 'C:\\Users\\O''Brien\\bin\\recto-hook.cmd' start; exit $LASTEXITCODE",
  ]);
});

test('Enter waits until Codex no longer takes it for a part of the paste', () => {
  expect(pasteRestOn('win32')).toBeGreaterThan(120);
  expect(pasteRestOn('linux')).toBe(0);
});

test('a rename is tried again while a scanner has the file, and for no other failure', async () => {
  const failure = (code) => Object.assign(new Error(code), { code });
  rename.mockRejectedValueOnce(failure('EPERM')).mockRejectedValueOnce(failure('EACCES')).mockResolvedValueOnce();
  await renamePatiently('a', 'b', 'win32');
  rename.mockRejectedValueOnce(failure('ENOSPC')).mockRejectedValueOnce(failure('EPERM'));
  await expect(renamePatiently('a', 'b', 'win32')).rejects.toThrow('ENOSPC');
  await expect(renamePatiently('a', 'b', 'linux')).rejects.toThrow('EPERM');
  expect(rename).toHaveBeenCalledTimes(5);
});

test('the variables that a packaged Electron deletes, and the PATH’s new folders, are read from the registry', async () => {
  const listings = {
    HKLM: '\r\nHKEY_LOCAL_MACHINE\\…\r\n    NODE_OPTIONS    REG_SZ    --use-system-ca\r\n    NODE_EXTRA_CA_CERTS    REG_SZ    C:\\all.pem\r\n    Path    REG_EXPAND_SZ    C:\\Windows;%NVM_HOME%;\r\n    NVM_HOME    REG_SZ    C:\\nvm\r\n',
    HKCU: '    Path    REG_EXPAND_SZ    %USERPROFILE%\\.local\\bin\r\n    NODE_EXTRA_CA_CERTS    REG_EXPAND_SZ    %UserProfile%\\my ca.pem\r\n',
  };
  const env = await withStoredVariables(
    { USERPROFILE: 'C:\\me', PATH: 'C:\\venv;C:\\Windows' },
    async (_file, args) => listings[/HK../.exec(args.at(-1))[0]],
  );
  expect(env).toEqual({
    USERPROFILE: 'C:\\me',
    PATH: 'C:\\venv;C:\\Windows;C:\\nvm;C:\\me\\.local\\bin',
    NODE_OPTIONS: '--use-system-ca',
    NODE_EXTRA_CA_CERTS: 'C:\\me\\my ca.pem',
  });
});

test('a pipe has a random name, and neither side hears from one that lacks the secret', async () => {
  const home = new Home(mkdtempSync(join(tmpdir(), 'h')));
  const heard = [];
  const record = (socket) => (socket.onMessage = (message) => heard.push(message));
  const early = await listenPrivately(home.socket('host'), record);
  expect(await connectTo(home, 'host', 'win32'), 'whoever took the guessable name').toBeUndefined();
  early.close();

  const server = await listenOn(home, 'host', record, 'win32');
  const { suffix, secret } = JSON.parse(readFileSync(home.path('run', 'host.key'), 'utf8'));
  const stranger = await FrameSocket.connect(home.socket('host') + suffix);
  for (const message of [{ challenge: 'x' }, { proof: 'guess' }, { from: 'stranger' }]) stranger.send(message);
  await stranger.closed;
  const ours = await connectTo(home, 'host', 'win32');
  ours.send({ from: 'us' });
  await expect.poll(() => heard).toEqual([{ from: 'us' }]);
  ours.close();
  await once(server.close(), 'close');

  const impostor = await listenPrivately(home.socket('host') + suffix, (socket) => {
    socket.onMessage = (message) => {
      heard.push(message);
      socket.send({ proof: 'guess', challenge: 'x' });
    };
  });
  onTestFinished(() => void impostor.close());
  expect(await connectTo(home, 'host', 'win32')).toBeUndefined();
  expect(heard.slice(1)).toEqual([{ challenge: expect.not.stringContaining(secret) }]);
});
