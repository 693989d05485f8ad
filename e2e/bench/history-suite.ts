import { execFile } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { App } from '../support/app';
import { electronPath, type Sandbox } from '../support/sandbox';
import type { Result } from './results';
import { medianOf, percentile } from './results';
import { promptShown } from './subjects';
import { timed, timeRequest } from './timing';
import { peakKiBOf } from './usage';

const run = promisify(execFile);
/** A word that stands once, at the end of the largest transcript; common ones; one letter; none; and Japanese. */
const SEARCHES = ['needle0x', 'the', 'return error', 's', 'nowhereatall', 'パン'];
const KEYS = 200;

function bytesUnder(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  );
}

async function measure(sandbox: Sandbox, scale: number): Promise<Result[]> {
  const stores = ['.claude/projects', '.codex/sessions', '.local/share/opencode'].map((folder) =>
    join(sandbox.home, folder),
  );
  for (const folder of [...stores, sandbox.data()]) rmSync(folder, { recursive: true, force: true });
  await run(electronPath, [join(__dirname, 'make-store.js'), sandbox.home, String(scale)], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  await run('sync');
  const megabytes = stores.reduce((sum, folder) => sum + bytesUnder(folder), 0) / 1e6;
  const commandList = await medianOf(3, () => timed(() => sandbox.run('recto', ['history', 'list', '--json'])));

  const app = new App(sandbox);
  await app.launch();
  const { window } = app;
  await app.open('shell');
  await promptShown(window);
  const echoP99 = async (keys: number): Promise<number> =>
    percentile(await window.evaluate<number[]>(`probes.echoes(${keys})`), 0.99);
  const idleEcho = await echoP99(KEYS);

  const indexedAt = window.evaluate<number>(
    "new Promise((done) => recto.on('history', ({ indexedAt }) => indexedAt && done(indexedAt)))",
  );
  const firstList = await timeRequest(window, 'history.list', {});
  const start = Date.now();
  const busyEcho = await echoP99(scale < 1 ? KEYS / 4 : KEYS);
  const seconds = ((await indexedAt) - start) / 1000;
  const peakKiB = await peakKiBOf('history.js', await app.electron.evaluate(() => process.pid));

  const [searches, greps]: [number[], number[]] = [[], []];
  const hasRipgrep = await run('rg', ['--version']).catch(() => false);
  for (const text of SEARCHES) {
    searches.push(await medianOf(5, () => timeRequest(window, 'history.search', { text, filter: {}, limit: 31 })));
    const grep = (): Promise<unknown> => run('rg', ['-ilFa', text, ...stores]).catch(() => {});
    if (hasRipgrep) greps.push(await medianOf(3, () => timed(grep)));
  }
  await app.quit('--stop-agents');

  const size = `${(2000 * scale).toLocaleString('en')} conversations`;
  return [
    { measure: 'The store', unit: 'MB', value: megabytes },
    { measure: 'First list, no index', unit: 'ms', value: firstList, target: 1000 },
    { measure: 'recto history list', unit: 'ms', value: commandList, target: 1000 },
    {
      measure: 'Slowest search, beside ripgrep',
      unit: 'ms',
      value: Math.max(...searches),
      baseline: hasRipgrep ? Math.max(...greps) : undefined,
      target: 50,
    },
    { measure: 'Full index, against 50 MB/s', unit: 's', value: seconds, target: megabytes / 50 },
    { measure: 'Peak memory of indexing', unit: 'MB', value: Number(peakKiB) * 0.001024, target: 300 },
    {
      measure: 'The index',
      unit: 'MB',
      value:
        ['', '-wal'].reduce(
          (sum, ending) => sum + (statSync(sandbox.data(`index.db${ending}`), { throwIfNoEntry: false })?.size ?? 0),
          0,
        ) / 1e6,
    },
    { measure: 'Key to echo, p99, indexing and idle', unit: 'ms', value: busyEcho, baseline: idleEcho, target: 16 },
  ].map((result) => ({ ...result, measure: `${size}: ${result.measure}` }));
}

export async function historySuite(sandbox: Sandbox): Promise<Result[]> {
  return [...(await measure(sandbox, 1)), ...(await measure(sandbox, 0.1))];
}
