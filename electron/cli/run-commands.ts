import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, UsageError } from '@shared/errors';
import { describeMetrics, Permissions, parseDuration, type RunResult, RunStep, type RunSummary } from '@shared/run';
import { cleanTitle } from '@shared/titles';
import { type Command, Option } from 'commander';
import { isRunnerAlive, RunFiles, type RunRecord, summaryOfRun } from '../core/runs/run-files';
import { startRun } from '../core/runs/start-run';
import { parseJson } from '../system/files/files';
import { LineTail } from '../system/files/line-tail';
import { decodeText, withUnixLineEndings } from '../system/files/text-encoding';
import { waitForFiles } from '../system/files/watch';
import { Home } from '../system/home/home';
import { childEnvironment } from '../system/processes/environment';
import { printable, printJson, printTable, printText, type Reporting, warn } from './program';

const LIVENESS_MS = 1000;
/** A runner exits right after its result, unless it has the user's hook to see to. */
const EXIT_WAIT_MS = 300;

interface RunFlags extends Reporting {
  agent: string;
  account?: string;
  dir: string;
  model?: string;
  permissions?: Permissions;
  addDir?: string[];
  timeLimit?: number;
  wrapUp?: number;
  waitForQuota?: boolean;
}

/** Waits for a run's result, and passes on each step as it comes. */
async function follow(files: RunFiles, onStep: (step: RunStep) => void): Promise<RunResult> {
  const steps = new LineTail(files.file('steps.jsonl'));
  const look = async (): Promise<RunRecord | undefined> => {
    const record = await files.current();
    if (!record) throw new Error(`There is no run "${files.id}". \`recto runs\` lists them.`);
    for (const step of (await steps.read()).flatMap((line) => parseJson(line, RunStep) ?? [])) onStep(step);
    return record.result && record;
  };
  for (;;) {
    const record = await waitForFiles([files.root], look, AbortSignal.timeout(LIVENESS_MS));
    if (!record?.result) continue;
    const deadline = performance.now() + EXIT_WAIT_MS;
    while (isRunnerAlive(record) && performance.now() < deadline) await delay(10);
    return record.result;
  }
}

async function run(given: string, args: string[], flags: RunFlags): Promise<void> {
  const { dir, addDir = [], timeLimit: timeLimitMs, wrapUp: wrapUpMs, json, ...passedOn } = flags;
  if (args.length > 0 && !process.argv.includes('--'))
    throw new UsageError('Put the prompt in quotes, and arguments for the agent after "--".');
  const prompt = given === '-' ? withUnixLineEndings(decodeText(await buffer(process.stdin))) : given;
  const addDirs = addDir.map((each) => resolve(each));
  const options = { ...passedOn, dir: resolve(dir), addDirs, args, timeLimitMs, wrapUpMs };
  const starting = startRun(new Home(), options, prompt, async () => childEnvironment(process.env));
  // Not SIGHUP: a run outlives its terminal.
  for (const name of ['SIGINT', 'SIGTERM'])
    process.on(name, () => void starting.then((files) => files.requestStop()).catch(() => {}));

  const result = await follow(await starting, ({ at, text }) =>
    console.error(`${new Date(at).toTimeString().slice(0, 8)} ${printable(text)}`),
  );
  if (result.outcome !== 'ok') process.exitCode = 1;
  if (json) return printJson(result);
  if (result.text) printText(result.text);
  const reset = result.resetsAt && `It resets at ${new Date(result.resetsAt).toLocaleString()}.`;
  const lines = [
    result.error,
    reset,
    ...result.denied.map(({ tool, input }) => `Refused: ${tool}: ${cleanTitle(input)}`),
    `${result.outcome} · ${describeMetrics(result.metrics)}`,
  ];
  console.error(printable(lines.filter(Boolean).join('\n')));
}

async function listRuns({ json }: Reporting): Promise<void> {
  const runs: RunSummary[] = [];
  for (const files of await RunFiles.all(new Home())) {
    const record = await files.current(warn).catch((error: unknown) => warn(messageOf(error)));
    if (record) runs.push(summaryOfRun(record));
  }
  runs.sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  if (json) return printJson(runs);
  const rows = runs.map(({ id, options, phase, result, title }) => [
    id,
    options.agent,
    result?.crashed ? 'crashed' : (result?.outcome ?? phase),
    options.dir,
    title,
  ]);
  printTable([['ID', 'AGENT', 'STATE', 'FOLDER', 'PROMPT'], ...rows]);
}

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('run an agent on a prompt with nobody watching, and print its reply')
    .argument('<prompt>', '"-" reads it from standard input')
    .argument('[args...]', 'after "--": more arguments for the agent')
    .requiredOption('--agent <agent>', 'claude, codex, opencode, pi, copilot or antigravity')
    .option(
      '--account <name>',
      'one of that agent’s accounts, or "default" (default: the last picked in this workspace)',
    )
    .option('--dir <dir>', 'the folder to work in', '.')
    .option('--model <model>', 'as the agent names it')
    .addOption(
      new Option('--permissions <level>', 'what it may do unasked (default: the agent’s own rules)').choices(
        Permissions.options,
      ),
    )
    .option(
      '--add-dir <dir>',
      'another folder that it may use; can be repeated',
      (dir: string, earlier: string[] = []) => [...earlier, dir],
    )
    .option('--time-limit <time>', 'such as 90s or 1h30m (default: 30m)', parseDuration)
    .option(
      '--wrap-up <time>',
      'for writing down what it found, after the limit; 0 for none (default: 3m)',
      parseDuration,
    )
    .option('--wait-for-quota', 'at a usage limit, wait for the reset and carry on')
    .option('--json', 'as JSON')
    .action(run);

  const runs = program.command('runs').description('list the runs').option('--json', 'as JSON').action(listRuns);
  runs
    .command('stop')
    .description('stop a run, and all that it started')
    .argument('<id>')
    .action(async (id: string) => {
      const files = new RunFiles(new Home(), id);
      if (await files.read()) await files.requestStop();
      await follow(files, () => {});
    });
}
