// The launchers for Windows, with the platform passed in. Git Bash is played by this system's `sh`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { isWindows } from '../../../e2e/support/system';
import { hookShellOf } from '../../agents/claude/hook-shell';
import { shellCommand } from '../processes/command-line';
import { childEnvironment } from '../processes/environment';
import { runProgram } from '../processes/programs';
import { Home } from './home';
import { batchLauncherText, installLaunchers, shimText, shLauncherText } from './launchers';
import { nameOfCopy } from './runtime';

const annsHome = () => new Home(join(mkdtempSync(join(tmpdir(), 'users')), "Ann O'Lee & Co", 'Recto'));

test('Windows gets a launcher for Git Bash beside each batch file, and no batch file for ssh’s prompts', async () => {
  const home = annsHome();
  await installLaunchers(home, 'win32');
  expect(readdirSync(home.path('bin')).sort()).toEqual([
    'recto',
    'recto-askpass',
    'recto-hook',
    'recto-hook.cmd',
    'recto.cmd',
    'webpane',
    'webpane.cmd',
  ]);
  expect(readFileSync(home.shLauncher('webpane'), 'utf8')).not.toMatch(/\.cmd|\\|\r/);
});

test.skipIf(isWindows)('under Git Bash a hook starts our executable itself, and its arguments stay text', async () => {
  const home = annsHome();
  const script = writeFile(home.path('runtime', 'hook.js'), 'console.log(JSON.stringify(process.argv.slice(2)))');
  const asOnWindows = [process.execPath, script].map((path) => path.replaceAll('/', '\\'));
  writeFile(home.shLauncher('recto-hook'), shLauncherText(home, asOnWindows, 'win32'), 0o700);
  const gitBash = await hookShellOf({}, 'win32', async () => true);
  const args = ['start', home.path('a&b "%PATH%"')];
  expect(JSON.parse(execFileSync('sh', ['-c', gitBash.hookLine(home, ...args)], { encoding: 'utf8' }))).toEqual(args);
});

if (isWindows)
  test('cmd.exe runs a launcher under a user’s name that has a space and is not ASCII', async () => {
    const profile = join(mkdtempSync(join(tmpdir(), 'users')), 'José Lee');
    const env = childEnvironment(process.env, { USERPROFILE: profile, LOCALAPPDATA: null, APPDATA: null });
    const home = new Home(join(profile, 'Recto'));
    const script = writeFile(join(profile, 'code', 'recto.js'), 'console.log(process.argv[2])');
    writeFile(home.launcher('recto'), batchLauncherText(home, [process.execPath, script], env));
    const [file, ...args] = shellCommand(`"${home.launcher('recto')}" "Two words"`, env);
    expect(await runProgram(file, args, { env })).toBe('Two words\n');
  });

test('a batch file passes on its arguments and keeps a percent sign in a path', () => {
  const home = new Home();
  const text = batchLauncherText(home, [join(tmpdir(), '100%', 'Recto.exe'), home.path('runtime', 'recto.js')], {});
  expect(text).toMatch(/set ELECTRON_RUN_AS_NODE=1\r\n.*100%%.Recto\.exe" "%~dp0\.\..runtime.recto\.js" %\*\r\n$/s);
});

test('a batch file leaves out a user’s name that is not ASCII, and has any other such path read as UTF-8', () => {
  const env = { LOCALAPPDATA: 'C:\\Users\\José\\AppData\\Local', USERPROFILE: 'C:\\Users\\José' };
  const lastLines = (path: string) => shimText(path, 'win32', env).split('\r\n').slice(3, -1);
  expect(lastLines('C:\\Users\\José\\AppData\\Local\\Recto\\r.cmd')).toEqual(['"%LOCALAPPDATA%\\Recto\\r.cmd" %*']);
  expect(lastLines('c:\\users\\josé\\code\\r.cmd')).toEqual(['"%USERPROFILE%\\code\\r.cmd" %*']);
  expect(lastLines('D:\\été\\r.cmd').slice(1)).toEqual([
    'chcp 65001 <nul >nul',
    'chcp %RECTO_CODE_PAGE% <nul >nul & "D:\\été\\r.cmd" %*',
  ]);
});

test('on Windows the copy that outlives an upgrade does not have the name that the installer ends', () => {
  expect(nameOfCopy('Recto.exe', 'win32').toLowerCase()).not.toContain('recto.exe');
  expect(nameOfCopy('/opt/Recto/recto', 'linux')).toBe('recto');
});
