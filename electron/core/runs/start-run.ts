import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { UsageError } from '@shared/errors';
import { RunOptions } from '@shared/run';
import { cleanTitle } from '@shared/titles';
import type { z } from 'zod';
import { findAccount, rememberedAccount, variablesOf } from '../../agents/accounts';
import { homeVariablesOf } from '../../agents/agent';
import { headlessAgent } from '../../agents/registry';
import { folderInMainCheckout } from '../../git/main-checkout';
import { writeAtomically } from '../../system/files/atomic-file';
import { resolveFolder } from '../../system/files/files';
import { describeInvalid } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { readSettings } from '../../system/home/read-settings';
import { entryScript, lastingRuntime } from '../../system/home/runtime';
import type { Environment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';
import { startTimeOf } from '../../system/processes/process-list';
import { runCommand } from './run-command';
import { RunFiles } from './run-files';

const TITLE_CHARACTERS = 80;

/** Checks a run and starts its runner, which outlives this process. `environmentIn` gives what the agent gets. */
export async function startRun(
  home: Home,
  given: z.input<typeof RunOptions>,
  prompt: string,
  environmentIn: (dir: string) => Promise<Environment>,
): Promise<RunFiles> {
  const parsed = RunOptions.safeParse(given);
  if (!parsed.success) throw new UsageError(describeInvalid(parsed.error));
  if (!prompt.trim()) throw new UsageError('The prompt is empty.');
  const agent = headlessAgent(parsed.data.agent);
  const dir = await resolveFolder(parsed.data.dir);
  const addDirs = await Promise.all(parsed.data.addDirs.map((each) => resolveFolder(resolve(dir, each))));
  const settings = await readSettings(home);
  const picked = parsed.data.account ?? rememberedAccount(agent.id, [dir, await folderInMainCheckout(dir)], settings);
  const account = findAccount(agent, picked, settings);
  const env = { ...(await environmentIn(dir)), ...variablesOf(account) };
  await runCommand(agent, [], env, dir);

  const files = new RunFiles(home, randomBytes(4).toString('hex'));
  await writeAtomically(files.promptFile('task'), prompt);
  const runtime = await lastingRuntime(home);
  const runner = spawn(runtime.executable, [entryScript('runner', runtime), files.id], {
    cwd: homedir(),
    env: inNodeMode({ ...env, RECTO_HOME: home.root }),
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  try {
    await once(runner, 'spawn');
    const pid = runner.pid as number;
    const opening = [...cleanTitle(prompt.trim().slice(0, 1000).split('\n')[0])];
    await files.write({
      id: files.id,
      title: opening.slice(0, TITLE_CHARACTERS).join('') + (opening.length > TITLE_CHARACTERS ? '…' : ''),
      options: { ...parsed.data, agent: agent.id, account: account?.name, dir, addDirs },
      startedAt: new Date().toISOString(),
      phase: 'running',
      runner: { pid, started: startTimeOf(pid) },
      homeVariables: homeVariablesOf(agent, env),
    });
  } finally {
    // The runner waits for its input to close, so that it never runs without a record that names it.
    runner.stdin.on('error', () => {}).end();
    runner.unref();
  }
  return files;
}
