// A check's own process. It keeps the output away from the core's thread, and ends the check when its input closes,
// which also happens when the core is killed.
import { once } from 'node:events';
import { readFileSync, readSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { createInterface } from 'node:readline';
import { ReadStream } from 'node:tty';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { LOG_SCREEN, withoutStyles } from '@shared/log-lines';
import { excerptOf } from '../../formats/log-excerpt';
import { openBareTerminal } from '../../pty-host/pty-internals';
import { shellCommand, spawnProgram } from '../../system/processes/command-line';
import { releaseChromiumDescriptors } from '../../system/processes/inherited';
import { endProcessTree } from '../../system/processes/process-tree';
import { type Ending, type Job, markerOf, type Report } from './job';
import { LogWriter } from './log-file';

const NICENESS = 10;
/** Linux may share the processor out by session first, and then only the session's own niceness counts. */
const LOWER_SESSION = `{ echo ${NICENESS} >/proc/self/autogroup; } 2>/dev/null; exec "$@"`;
/** What Jest, Vitest, tsc, Mocha, nodemon and the like say once they wait for an edit. */
const WATCHING = /Watch Usage|(?:waiting|watching) for (?:file )?changes|press \S+ to (?:quit|show help)/i;
const WATCHING_SILENCE_MS = 5000;
const LAST_WORDS_BYTES = 600;

type Terminal = Awaited<ReturnType<typeof openBareTerminal>>;

/** Gives a function that takes what has not been read yet. */
function readTerminal({ master }: Terminal, onOutput: (bytes: Buffer) => void): () => void {
  new ReadStream(master).on('data', onOutput).on('error', () => {});
  return () => {
    const buffer = Buffer.alloc(1 << 16);
    try {
      // Bounded, in case something that could not be ended goes on printing.
      for (let reads = 0; reads < 256; reads++) onOutput(buffer.subarray(0, readSync(master, buffer)));
    } catch {
      // Nothing is left.
    }
  };
}

/**
 * The output goes to a terminal, so programs colour it as they do for the user. Forcing colour by a variable would also
 * colour the output that tests capture and compare. It is not the controlling terminal, so nothing can prompt on it.
 */
async function run(job: Job, terminal: Terminal | undefined, stopped: Promise<unknown>): Promise<Ending> {
  const { id, dir, command, env, logPath, timeoutMs } = job;
  const log = new LogWriter(logPath);
  const began = performance.now();
  const seconds = (): number => Math.round(performance.now() - began) / 1000;
  const { promise: ended, resolve: end, reject: fail } = Promise.withResolvers<Ending>();

  let lastWords = '';
  const silence = setTimeout(() => {
    if (WATCHING.test(withoutStyles(lastWords))) end({ kind: 'watching', seconds: seconds() });
  }, WATCHING_SILENCE_MS);
  const onOutput = (bytes: Buffer): void => {
    log.write(bytes);
    lastWords = (lastWords + bytes.subarray(-LAST_WORDS_BYTES).toString('latin1')).slice(-LAST_WORDS_BYTES);
    silence.refresh();
  };
  // Such as a full disk under the log.
  process.on('uncaughtException', fail);

  const words = shellCommand(command, env);
  const [file = '', ...args] = terminal ? ['/bin/sh', '-c', LOWER_SESSION, 'sh', ...words] : words;
  const output = terminal?.slave ?? 'pipe';
  const child = spawnProgram(file, args, {
    cwd: dir,
    env,
    detached: Boolean(terminal),
    stdio: ['ignore', output, output],
  });
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', onOutput);
  const takeRest = terminal && readTerminal(terminal, onOutput);
  const closed = once(child, 'close').catch(() => {});
  child.on('error', fail).on('exit', (code, signal) => end({ kind: 'exited', code, signal, seconds: seconds() }));
  setTimeout(() => end({ kind: 'timed-out', seconds: seconds() }), timeoutMs);
  void stopped.then(() => end({ kind: 'stopped', seconds: seconds() }));
  try {
    return await ended;
  } finally {
    await endProcessTree({ pid: child.pid, marker: markerOf(id), endApplications: true });
    if (takeRest) takeRest();
    else await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 1000))]);
    log.close();
  }
}

async function main(): Promise<Report> {
  releaseChromiumDescriptors();
  const input = createInterface({ input: process.stdin });
  const stopped = Promise.race([
    once(input, 'close'),
    ...['SIGTERM', 'SIGHUP', 'SIGINT'].map((name) => once(process, name)),
  ]);
  const [given, terminal] = await Promise.all([
    Promise.race([once(input, 'line'), stopped.then(() => [])]),
    process.platform === 'win32' ? undefined : openBareTerminal(LOG_SCREEN.columns, LOG_SCREEN.rows),
  ]);
  if (given[0] === undefined) return { ending: { kind: 'stopped', seconds: 0 } };
  setPriority(Math.max(NICENESS, getPriority()));
  const job: Job = JSON.parse(given[0]);
  const ending = await run(job, terminal, stopped);
  if (ending.kind === 'stopped') return { ending };
  // Of a check that has passed, only the totals at its end are of interest.
  const from = ending.kind === 'exited' && ending.code === 0 ? -LIMITS.sentLogBytes : 0;
  return { ending, excerpt: excerptOf(readFileSync(job.logPath).subarray(from).toString()) };
}

void main()
  .catch((error: unknown): Report => ({ ending: { kind: 'not-started', reason: messageOf(error) } }))
  .then((report) => process.stdout.on('error', () => {}).write(`${JSON.stringify(report)}\n`, () => process.exit()));
