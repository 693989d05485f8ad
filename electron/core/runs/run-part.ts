import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { finished, pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Entry } from '@shared/history';
import type { RunOutcome } from '@shared/run';
import type { Agent } from '../../agents/agent';
import type { HeadlessRun, PartContext } from '../../agents/headless';
import { parseLine } from '../../system/files/lines';
import { logError } from '../../system/files/log';
import { spawnProgram } from '../../system/processes/command-line';
import type { Environment } from '../../system/processes/environment';
import { withOverrides } from '../../system/processes/environment';
import { endProcessTree } from '../../system/processes/process-tree';
import { runCommand } from './run-command';
import type { RunFiles } from './run-files';

/** A process that escaped the agent's tree may hold its output open, and would keep the run from ending. */
const LAST_OUTPUT_MS = 2000;

export interface PartServices {
  files: RunFiles;
  agent: Agent;
  headless: HeadlessRun;
  dir: string;
  env: Environment;
  stop: AbortSignal;
}

export interface PartEnding {
  outcome: RunOutcome;
  message?: string;
  resetsAt?: string;
  /** We ended it, or it died, before it had said how it went. */
  wasCut: boolean;
}

/** Starts the agent once, and returns when it and all that it started are gone. */
export async function runPart(
  services: PartServices,
  part: PartContext,
  onEvent: (steps: Entry[]) => void,
): Promise<PartEnding> {
  const { files, agent, headless, dir, stop } = services;
  const { args, env: added = {}, namesPromptFile } = headless.command(part);
  const env = { ...withOverrides(services.env, added), PWD: dir, RECTO_HOME: files.home.root, RECTO_RUN: files.id };
  const command = await runCommand(agent, args, env, dir);
  const child = spawnProgram(command.file, command.args, {
    cwd: dir,
    env: command.env,
    detached: process.platform !== 'win32',
  });
  const exited = once(child, 'exit');
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  // An agent that fails early leaves its input unread.
  pipeline(namesPromptFile ? [] : createReadStream(part.promptFile), stdin).catch(() => {});

  const cut = Promise.withResolvers<Omit<PartEnding, 'wasCut'>>();
  let patience: NodeJS.Timeout | undefined;
  const watchStall = (): void => {
    const { stalled } = headless;
    clearTimeout(patience);
    if (stalled) patience = setTimeout(() => cut.resolve(stalled), stalled.patienceMs);
  };
  let lastWords = '';
  createInterface({ input: stdout }).on('line', (line) => {
    appendLog(files.file('events.jsonl'), line);
    const event = parseLine(line);
    if (event) onEvent(headless.read(event));
    watchStall();
  });
  createInterface({ input: stderr }).on('line', (line) => {
    appendLog(files.file('stderr.log'), line);
    lastWords = /^error\b/i.test(lastWords) ? lastWords : stripVTControlCharacters(line).trim() || lastWords;
    headless.readErrorLine?.(line);
    watchStall();
  });

  const timer = setTimeout(() => cut.resolve(headless.stalled ?? { outcome: 'timeout' }), part.timeLimitMs);
  const onStop = (): void => cut.resolve({ outcome: 'stopped' });
  stop.addEventListener('abort', onStop);
  if (stop.aborted) onStop();
  const reason = await Promise.race([cut.promise, exited.then(() => undefined)]).finally(() => {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  });
  await endProcessTree({ pid: reason ? child.pid : undefined, marker: files.marker });
  await Promise.race([Promise.allSettled([finished(stdout), finished(stderr)]), delay(LAST_OUTPUT_MS)]);
  clearTimeout(patience);
  headless.stalled = undefined;

  const said = await headless.finish();
  if (reason) return { ...reason, wasCut: true };
  if (said) return said === 'ok' ? { outcome: 'ok', wasCut: false } : { ...said, wasCut: false };
  const how = `${agent.name} ended with ${child.signalCode ?? `code ${child.exitCode}`} and gave no result.`;
  return { outcome: 'error', message: `${how} ${lastWords}`.trim(), wasCut: true };
}

/** A full disk must not end the run. */
export function appendLog(path: string, line: string): void {
  try {
    appendFileSync(path, `${line}\n`, { mode: 0o600 });
  } catch (error) {
    logError(error);
  }
}
