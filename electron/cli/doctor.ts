import { existsSync } from 'node:fs';
import { access, constants, statfs } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import type { Check } from '@shared/hosts';
import { formatBytes } from '@shared/limits';
import { Settings } from '@shared/settings';
import type { z } from 'zod';
import { commandNamesOf, isOlder, versionOf } from '../agents/locate';
import { CODING_AGENTS } from '../agents/registry';
import { SessionsFile } from '../core/sessions/sessions-file';
import { connectToPtyHost, isUsable } from '../pty-host/host-client';
import { checkFolder } from '../system/files/files';
import { readJsonc } from '../system/files/jsonc';
import { describeInvalid } from '../system/files/stored-file';
import { sandboxFault } from '../system/home/chromium-sandbox';
import { Home } from '../system/home/home';
import { shimPath } from '../system/home/launchers';
import { appCommand } from '../system/home/runtime';
import { userShell } from '../system/processes/command-line';
import type { Environment } from '../system/processes/environment';
import { findProgram } from '../system/processes/programs';
import { readLoginEnvironment, readShellIn, type ShellAtPrompt } from '../system/shell/user-shell';
import { checkHosts } from './doctor-hosts';
import type { Reporting } from './program';
import { printJson, printTable } from './program';

const LOW_DISK_BYTES = 500 << 20;

async function checkAgents(shell: ShellAtPrompt): Promise<Check[]> {
  const checks = CODING_AGENTS.map(async (agent): Promise<Check[]> => {
    const { id, name, program } = agent;
    const { command = id, installHint: fix, testedVersion: tested } = program ?? {};
    const path = shell.wrappers.has(command)
      ? `your shell's own "${command}"`
      : await findProgram(command, shell.env, homedir());
    if (!path)
      return fix ? [{ name, status: 'warn', detail: `"${command}" is not on your login shell's PATH`, fix }] : [];
    const version = await versionOf(agent, shell, homedir());
    if (!version)
      return [
        {
          name,
          status: 'fail',
          detail: `${path} does not answer --version`,
          fix: `Run it to see why, or install it again${fix ? `: ${fix}` : ''}`,
        },
      ];
    return [
      tested && isOlder(version, tested)
        ? { name, status: 'warn', detail: `${version} is older than the tested ${tested}`, fix }
        : { name, status: 'ok', detail: `${version}, ${path}` },
    ];
  });
  return (await Promise.all(checks)).flat();
}

async function checkPath(env: Environment, problem: string | undefined): Promise<Check[]> {
  const [recto, git] = await Promise.all(['recto', 'git'].map((name) => findProgram(name, env, homedir())));
  const shimFix = existsSync(shimPath())
    ? `Add ${dirname(shimPath())} to your PATH`
    : 'In the app, choose "Put recto on the PATH"';
  return [
    problem
      ? {
          name: 'Login shell',
          status: 'fail',
          detail: problem,
          fix: 'Make its start-up files finish without waiting for input',
        }
      : { name: 'Login shell', status: 'ok', detail: userShell(env) },
    recto
      ? { name: 'PATH', status: 'ok', detail: recto }
      : { name: 'PATH', status: 'warn', detail: '"recto" is not on it', fix: shimFix },
    git
      ? { name: 'git', status: 'ok', detail: git }
      : {
          name: 'git',
          status: 'warn',
          detail: 'It is not on your PATH',
          fix: 'Install it, for worktrees and reviewing changes',
        },
  ];
}

async function checkStored(path: string, schema: z.ZodType): Promise<Check[]> {
  const name = basename(path);
  try {
    const stored = (await readJsonc(path)) as { version?: number };
    if ((stored.version ?? 1) > 1)
      return [{ name, status: 'fail', detail: 'It was written by a newer Recto', fix: 'Update Recto' }];
    schema.parse(stored);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT')
      return [
        {
          name,
          status: 'fail',
          detail: describeInvalid(error),
          fix: `Correct ${path}, or the app sets it aside at its next start`,
        },
      ];
  }
  return [];
}

async function checkHome(home: Home): Promise<Check[]> {
  const name = 'Data folder';
  let existing = home.root;
  while (!existsSync(existing)) existing = dirname(existing);
  try {
    await checkFolder(existing);
    await access(existing, constants.W_OK);
  } catch (error) {
    return [
      {
        name,
        status: 'fail',
        detail: `${home.root} cannot be written: ${messageOf(error)}`,
        fix: 'Make it a folder of your own, or set RECTO_HOME to one',
      },
    ];
  }
  const { bavail, bsize } = await statfs(existing);
  const detail = `${home.root}, ${formatBytes(bavail * bsize)} free`;
  return [
    bavail * bsize < LOW_DISK_BYTES
      ? { name, status: 'warn', detail, fix: 'Free some space, or: recto home move DIR' }
      : { name, status: 'ok', detail },
    ...(await checkStored(home.path('settings.json'), Settings)),
    ...(await checkStored(home.path('sessions.json'), SessionsFile)),
  ];
}

async function checkHost(home: Home): Promise<Check> {
  // Released under this name in the JSON output.
  const name = 'Terminal host';
  const host = await connectToPtyHost(home, AbortSignal.timeout(5000)).catch(() => 'silent' as const);
  if (host === 'silent')
    return {
      name,
      status: 'fail',
      detail: 'It does not answer',
      fix: 'End the process that runs host.js. Tabs resume when they are shown',
    };
  if (!host) return { name, status: 'ok', detail: 'Not running; the app starts it' };
  host.socket.close();
  const detail = `Process ${host.welcome.pid}, live sessions: ${host.welcome.running.length}`;
  return isUsable(host.welcome)
    ? { name, status: 'ok', detail }
    : {
        name,
        status: 'fail',
        detail: `${detail}, from another version`,
        fix: 'In the app, choose "Restart sessions to update"',
      };
}

function checkSandbox(): Check[] {
  if (process.platform !== 'linux' || !process.versions.electron) return [];
  const name = 'Sandbox';
  const [executable, ...flags] = appCommand();
  if (flags.includes('--no-sandbox'))
    return [{ name, status: 'warn', detail: 'As root, pages run without it', fix: 'Run Recto as another user' }];
  const fault = sandboxFault(executable);
  return [
    fault ? { name, status: 'fail', ...fault } : { name, status: 'ok', detail: 'Nothing keeps it from starting' },
  ];
}

async function checkState(): Promise<Check[]> {
  try {
    const home = new Home();
    return [...(await checkHome(home)), await checkHost(home)];
  } catch (error) {
    return [
      { name: 'Data folder', status: 'fail', detail: messageOf(error), fix: 'Or set RECTO_HOME to where it is now' },
    ];
  }
}

/** All but what concerns a window, so that a host can be asked too. */
export async function checkMachine(): Promise<Check[]> {
  const login = await readLoginEnvironment(process.env);
  const shell = await readShellIn(homedir(), login.env, commandNamesOf(...CODING_AGENTS));
  const own: Check = {
    name: 'Recto',
    status: 'ok',
    detail: `${__APP_VERSION__}, on ${process.versions.electron ? `Electron ${process.versions.electron}` : `Node ${process.versions.node}`}`,
  };
  const others = await Promise.all([
    checkAgents(shell),
    checkPath(shell.env, login.problem ?? shell.problem),
    checkState(),
  ]);
  return [own, ...others.flat()];
}

export async function doctor({ json }: Reporting): Promise<void> {
  const checks = (await Promise.all([checkMachine(), checkSandbox(), checkHosts()])).flat();
  const ok = checks.every(({ status }) => status !== 'fail');
  if (json) await printJson({ ok, checks });
  else
    printTable(
      checks.flatMap(({ status, name, detail, fix }) => [
        [status, name, detail],
        ...(fix ? [['', '', `To mend: ${fix}`]] : []),
      ]),
    );
  process.exitCode = ok ? 0 : 1;
}
