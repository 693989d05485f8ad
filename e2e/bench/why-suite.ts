import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { App } from '../support/app';
import { Repository } from '../support/repository';
import { electronPath, type Sandbox } from '../support/sandbox';
import { medianOf, type Result } from './results';
import { timed, timeRequest } from './timing';

const TURNS = 10_000;
const TARGET_MS = 200;
/** In `hot.ts`, of the function that the 9,950th turn wrote: a line of its own, one that every turn wrote, and a brace. */
const LINES = [47, 48, 49];

export async function whySuite(sandbox: Sandbox): Promise<Result[]> {
  const repository = Repository.at(sandbox.project, sandbox.env, { 'README.md': 'Steps\n' });
  const making = [join(__dirname, 'make-origins.js'), sandbox.data(), repository.dir, String(TURNS)];
  await promisify(execFile)(electronPath, making, { env: { ELECTRON_RUN_AS_NODE: '1' } });
  repository.commit();

  const slowestLine = async (time: (line: number) => Promise<number>): Promise<number> => {
    const times: number[] = [];
    for (const line of LINES) times.push(await medianOf(5, () => time(line)));
    return Math.max(...times);
  };
  const byCommand = (line: number): Promise<number> =>
    timed(async () => {
      const { stdout, stderr } = await sandbox.run('recto', ['why', `hot.ts:${line}`, '--json']);
      if (!stdout.includes('Add step 9950.')) throw new Error(`Line ${line} was not traced. ${stdout}${stderr}`);
    });
  const withoutApp = await slowestLine(byCommand);
  const start = await medianOf(5, () => timed(() => sandbox.run('recto', ['--version'])));

  const app = new App(sandbox);
  await app.launch();
  const id = await app.open('shell');
  const inWindow = (line: number): Promise<number> =>
    timeRequest(app.window, 'origins.ofLine', { id, path: 'hot.ts', line });
  const first = await inWindow(47);
  const [later, withApp] = [await slowestLine(inWindow), await slowestLine(byCommand)];
  await app.quit();

  const timeOf = (measure: string, value: number): Result => ({ measure, unit: 'ms', value, target: TARGET_MS });
  return [
    timeOf('Why among 10,000 turns, in the window, the first time', first),
    timeOf('Why among 10,000 turns, in the window, after that', later),
    { ...timeOf('`recto why` among 10,000 turns, against `recto --version`', withApp), baseline: start },
    { ...timeOf('The same with the app closed', withoutApp), baseline: start },
    {
      measure: 'The record of 10,000 turns, of three files each',
      unit: 'MiB',
      value: statSync(sandbox.data('origins', 'origins.db')).size / 2 ** 20,
    },
  ];
}
