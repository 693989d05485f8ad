import { resolve } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { nameWithAccount } from '@shared/accounts';
import { UsageError } from '@shared/errors';
import { hostName } from '@shared/hosts';
import { placeOn, splitPlace } from '@shared/places';
import { SessionState } from '@shared/session';
import { parseStartTime, type TaskWait, waitWords } from '@shared/task-wait';
import type { Command } from 'commander';
import { checkMessageSize } from '../core/sessions/message-box';
import { asPlainText } from '../core/sessions/typing';
import { callApp, viewer } from './app-client';
import { printPages } from './page-listing';
import { parseListOf, parseSeconds, printJson, printTable, type Reporting } from './program';

interface NewFlags extends Reporting {
  agent?: string;
  dir?: string;
  host?: string;
  worktree?: string;
  base?: string;
  prompt?: string;
  plan?: boolean;
  account?: string;
  whenFree?: boolean;
  at?: string;
  after?: string;
  afterReset?: boolean;
}

const parseStates = parseListOf(SessionState, `The states are: ${SessionState.options.join(', ')}.`);

/** A relative path starts at the home folder there, as it does for scp. */
function folderOn(host: string, dir: string): string {
  return placeOn(host, /^(\/|~(\/|$))/.test(dir) ? dir.replace(/^\/+/, '/') : `~/${dir}`);
}

function waitIn({ whenFree, at, after, afterReset }: NewFlags): TaskWait | undefined {
  if ([at, after, afterReset].filter((flag) => flag !== undefined).length > 1)
    throw new UsageError('Give only one of --at, --after and --after-reset.');
  if (at !== undefined) return { until: 'time', at: parseStartTime(at) };
  if (after !== undefined) return { until: 'landed', branch: after };
  return afterReset ? { until: 'reset' } : whenFree ? { until: 'room' } : undefined;
}

/** A remark may quote a commit, a hook or a remote, whose escapes would act on the terminal. */
function printRemarks(remarks: string[] = []): void {
  for (const remark of remarks) console.error(asPlainText(remark));
}

async function openTab(args: string[], flags: NewFlags): Promise<void> {
  const { agent, account, dir = '.', host, worktree, base, plan: plansFirst, json } = flags;
  const wait = waitIn(flags);
  if (base !== undefined && worktree === undefined && !wait) throw new UsageError('--base needs --worktree.');
  const place = host === undefined ? resolve(dir) : folderOn(hostName(host), dir);
  const prompt = flags.prompt === '-' ? await readText(process.stdin) : flags.prompt;
  const request = {
    agent,
    account,
    dir: place,
    worktree,
    base,
    args,
    plansFirst,
    startedBy: process.env.RECTO_SESSION,
  };
  if (!wait) {
    const { id, remarks } = await callApp('sessions.create', { ...request, prompt, viewer }, { start: 'core' });
    printRemarks(remarks);
    return json ? printJson({ id }) : console.log(id);
  }
  if (prompt === undefined) throw new UsageError('A task that waits needs --prompt.');
  const added = await callApp('tasks.add', { ...request, prompt, wait }, { start: 'core' });
  const { id = null, branch } = added;
  printRemarks([...added.remarks, ...(added.wait ? [`${branch}: ${waitWords(added.wait)}.`] : [])]);
  if (json) await printJson({ id, branch, dir: splitPlace(added.dir).path });
  else if (id) console.log(id);
}

export function addSessionCommands(program: Command): void {
  program
    .command('new')
    .description('open a tab and print its id')
    .argument('[args...]', 'after "--": arguments for the agent, or the program for "command"')
    .option(
      '--agent <agent>',
      'claude, codex, opencode, pi, copilot, shell, command, or another that Recto lists (default: the last picked)',
    )
    .option(
      '--account <name>',
      'one of that agent’s accounts, or "default" (default: the last picked in this workspace)',
    )
    .option('--dir <dir>', 'the folder to start in (default: this one; on a host, the home folder)')
    .option('--host <host>', 'start on another machine: whatever "ssh HOST" takes')
    .option(
      '--worktree <branch>',
      'start a task in a new git worktree: on a new branch, one that exists, or a remote’s',
    )
    .option('--base <ref>', 'what the task starts from and lands on (default: this folder’s branch)')
    .option('--prompt <text>', 'the first message; "-" reads it from standard input')
    .option('--plan', 'start the agent in its plan mode')
    .option('--when-free', 'make a task that starts once there is room under maxWorking, and quota')
    .option('--at <time>', 'the same, but not before a time such as 2:30')
    .option('--after <branch>', 'the same, but not before that task has landed')
    .option('--after-reset', 'the same, but not before its account’s quota has reset')
    .option('--json', 'as JSON')
    .action(openTab);

  program
    .command('ls')
    .description('list the tabs')
    .option('--json', 'as JSON')
    .action(async ({ json }: Reporting) => {
      const sessions = await callApp('sessions.list', undefined);
      if (json) return printJson(sessions);
      const rows = sessions.map(({ id, agent, account, state, reachable, title, dir, host, ports }) => [
        id,
        nameWithAccount(agent, account),
        reachable ? state : `${state} (unreachable)`,
        title,
        host ? placeOn(host, dir) : dir,
        ports.join(' '),
      ]);
      printTable([['ID', 'AGENT', 'STATE', 'TITLE', 'FOLDER', 'PORTS'], ...rows]);
    });

  program
    .command('hosts')
    .description('list the other machines, and whether each is connected')
    .option('--json', 'as JSON')
    .action(async ({ json }: Reporting) => {
      const hosts = await callApp('hosts.list', undefined);
      if (json) return printJson(hosts);
      printTable([
        ['HOST', 'STATE', 'PROBLEM'],
        ...hosts.map(({ name, state, problem = '' }) => [name, state, problem]),
      ]);
    });

  program
    .command('asks')
    .description('list the open plans, questions and permissions, of one tab or of all')
    .argument('[id]')
    .option('--json', 'as JSON')
    .action(async (id: string | undefined, { json }: Reporting) => {
      const asks = await callApp('asks.list', { id });
      if (json) return printJson(asks);
      const rows = asks.map((ask) => [ask.sessionId, ask.kind, ask.answerable ? 'pane' : 'terminal', ask.title]);
      printTable([['ID', 'KIND', 'ANSWER IN', 'TITLE'], ...rows]);
    });

  program
    .command('screen')
    .description('print what a tab’s terminal shows')
    .argument('<id>')
    .option('--scrollback', 'include the lines above the screen')
    .option('--json', 'as JSON')
    .action(async (id: string, { scrollback, json }: Reporting & { scrollback?: boolean }) => {
      const lines = await callApp('sessions.screen', { id, scrollback });
      await (json ? printJson({ lines }) : console.log(lines.join('\n').trimEnd()));
    });

  program
    .command('send')
    .description('type a message into a tab and press Enter, unless a dialog is open')
    .argument('<id>')
    .argument('<text...>', 'the message; "-" reads it from standard input')
    .action(async (id: string, words: string[]) => {
      const text = words.join(' ') === '-' ? await readText(process.stdin) : words.join(' ');
      checkMessageSize(text);
      await callApp('sessions.send', { id, text });
    });

  program
    .command('wait')
    .description('wait until a tab is in a state')
    .argument('<id>')
    .requiredOption('--state <state>', `${SessionState.options.join(', ')}; or several, with commas`, parseStates)
    .option('--timeout <seconds>', 'fail after this long', parseSeconds)
    .option('--json', 'as JSON')
    .action(
      async (id: string, { state: states, timeout, json }: Reporting & { state: SessionState[]; timeout?: number }) => {
        const state = await callApp('sessions.wait', { id, states, timeoutMs: timeout && timeout * 1000 });
        await (json ? printJson({ state }) : console.log(state));
      },
    );

  program
    .command('close')
    .description('close a tab, ending everything that it started')
    .argument('<id>')
    .action((id: string) => callApp('sessions.close', { id }));

  program
    .command('pages')
    .description('list the pages of a tab’s conversation')
    .argument('<id>')
    .option('--json', 'as JSON')
    .action(async (id: string, { json }: Reporting) => printPages(await callApp('sessions.pages', { id }), json));
}
