import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { CACHE_FORM } from '../support/pages';
import type { Sandbox } from '../support/sandbox';
import { longDiff, longMarkdown } from '../support/workloads';
import { nextPaint } from './paint';
import { medianOf, percentile, type Result } from './results';
import { memoryMiB, rootPidsOf } from './usage';

const RUNS = 3;
const SAMPLE_MS = 250;
const COMMENT = 'Say how many trays went to the market stall';

/** Runs in the window. From a message to the page until its reply of this type. */
function timeOfReply(frame: HTMLIFrameElement, [message, reply]: [object, string]): Promise<number> {
  const start = performance.now();
  frame.contentWindow?.postMessage(message, '*');
  return new Promise((resolve) =>
    addEventListener('message', ({ data }) => data.type === reply && resolve(performance.now() - start)),
  );
}

/** Runs in the window. Notes how long each key holds it, layout included. */
function timeKeys(): void {
  const times: number[] = [];
  Object.assign(window, { keyTimes: times });
  // The window hears of an event last, after React has drawn what came of it.
  const note = ({ timeStamp }: Event): unknown =>
    document.body.offsetHeight && times.push(performance.now() - timeStamp);
  addEventListener('input', note);
  addEventListener('keydown', (event) => event.key === 'Enter' && note(event));
}

/** Publishes a tab's first page, and waits until all of it is ready. Each is new, so that no cache has it. */
async function show(app: App, file: string, content: string) {
  const id = await app.open('shell');
  const path = app.sandbox.write(file, `${id}\n\n${content}`);
  await delay(2500);
  const [start, painted] = [Date.now(), nextPaint(app.window)];
  await app.webpane(id, [path]);
  const first = (await painted) - start;
  await app.window.waitForFunction(() => !document.querySelector('.first-screen'), null, { polling: 50 });
  return { id, first, whole: Date.now() - start };
}

async function measurePage(app: App, file: string, content: string) {
  const runs: { first: number; whole: number; find: number }[] = [];
  for (let run = 0; run < RUNS; run++) {
    const { id, ...times } = await show(app, file, content);
    await delay(1000);
    const finds: number[] = [];
    for (const text of ['caraway', 'e', 'trays went', 'nowhere at all'])
      finds.push(await app.pane.locator('iframe').evaluate(timeOfReply, [{ type: 'find', text, step: 0 }, 'found']));
    runs.push({ ...times, find: Math.max(...finds) });
    await app.recto('close', id);
  }
  const median = (key: keyof (typeof runs)[0]): number =>
    percentile(
      runs.map((run) => run[key]),
      0.5,
    );
  return { first: median('first'), whole: median('whole'), find: median('find') };
}

/** In a run of its own, since looking costs time. */
async function measureMemory(app: App, content: string) {
  const roots = await rootPidsOf(app.electron, app.sandbox);
  const before = await memoryMiB(roots);
  const showing = show(app, 'long.md', content);
  let peak = before;
  while (!(await Promise.race([showing, delay(SAMPLE_MS)]))) peak = Math.max(peak, await memoryMiB(roots));
  await delay(3000);
  const shown = await memoryMiB(roots);
  await app.recto('close', (await showing).id);
  return Math.max(peak, shown) - before;
}

async function measureComments(app: App, count: number) {
  const { id } = await show(app, 'days.md', longMarkdown(1200 * count));
  const [{ name }] = JSON.parse(await app.recto('pages', id, '--json'));
  const comments = Array.from({ length: count }, (_, at) => ({
    id: String(at),
    on: 'page',
    quote: `Day ${at + 1}`,
    selector: `#day-${at + 1}`,
    text: COMMENT,
  }));
  const input = {
    target: { kind: 'page', page: { conversation: { agent: 'shell', id }, name } },
    edits: comments.map((value) => ({ part: 'comments', key: value.id, value })),
  };
  await app.window.evaluate((edit) => recto.request('answers.edit', edit), input);
  await app.window.reload();
  await app.button(`${count} comments`).click();
  await delay(3000);
  await app.window.evaluate(timeKeys);
  const frame = app.pane.locator('iframe');
  const pin = await medianOf(5, async () => {
    await app.page.getByRole('heading', { level: 1 }).click({ modifiers: ['Alt'] });
    await app.window.getByRole('textbox', { name: 'Comment', exact: true }).waitFor();
    await delay(500);
    await app.window.keyboard.type(COMMENT.slice(0, 20), { delay: 80 });
    await app.window.keyboard.press('Enter');
    return frame.evaluate(timeOfReply, [{ type: 'ping' }, 'pong']);
  });
  const keys = await app.window.evaluate<number[]>('keyTimes');
  await app.recto('close', id);
  return { pin, key: percentile(keys, 0.5), slowestKey: percentile(keys, 1) };
}

/** Each measure at a size, with its figure at a tenth of that size for a baseline. */
export async function sizeSuite(sandbox: Sandbox): Promise<Result[]> {
  const app = new App(sandbox);
  await app.launch();
  await app.open('shell');
  const small = await measurePage(app, 'small.md', CACHE_FORM);
  const memory = [await measureMemory(app, longMarkdown(5e5)), await measureMemory(app, longMarkdown(5e6))];
  const text = [
    await measurePage(app, 'long.md', longMarkdown(5e5)),
    await measurePage(app, 'long.md', longMarkdown(5e6)),
  ];
  const diff = [
    await measurePage(app, 'long.diff', longDiff(2000)),
    await measurePage(app, 'long.diff', longDiff(20_000)),
  ];
  const comments = [await measureComments(app, 50), await measureComments(app, 500)];
  await app.quit('--stop-agents');

  const row = <Key extends string>(
    measure: string,
    [tenth, full]: Record<Key, number>[],
    key: Key,
    target = 10 * tenth[key],
  ): Result => ({
    measure,
    unit: 'ms',
    value: full[key],
    baseline: tenth[key],
    target,
  });
  return [
    { measure: 'A small page: first screen', unit: 'ms', value: small.first },
    row('5 MB of Markdown: first screen', text, 'first', 5 * small.first),
    row('5 MB of Markdown: all of it ready', text, 'whole'),
    row('5 MB of Markdown: find', text, 'find', 200),
    {
      measure: '5 MB of Markdown: more memory, at the peak',
      unit: 'MiB',
      value: memory[1],
      baseline: memory[0],
      target: 400e6 / 2 ** 20,
    },
    row('A diff of 20,000 lines: first screen', diff, 'first', 1000),
    row('A diff of 20,000 lines: all of it ready', diff, 'whole'),
    row('A diff of 20,000 lines: find', diff, 'find', 200),
    row('500 comments: a key, p50', comments, 'key'),
    row('500 comments: the slowest key', comments, 'slowestKey', 16),
    row('500 comments: one more is drawn', comments, 'pin'),
  ];
}
