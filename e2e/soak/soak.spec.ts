import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RequestName } from '@shared/contract';
import { processDetails } from '../../electron/system/processes/process-details';
import { processesOfEach } from '../../electron/system/processes/process-tree';
import { percentile } from '../bench/results';
import { memoryMiB, rootPidsOf } from '../bench/usage';
import type { App } from '../support/app';
import { killHost } from '../support/processes';
import { seededRandom } from '../support/random';
import type { Sandbox } from '../support/sandbox';
import { expect, test } from '../support/test';

const PAGES = Number(process.env.SOAK_PAGES);
/** The rest are published with nothing killed, since a kill would hide a leak. */
const SHARE_WITH_KILLS = 0.5;
const TABS = ['claude', 'claude', 'codex', ...Array<string>(13).fill('shell')];
const FLOOD = 'while :; do seq 1 20000; sleep 1; done';
const REQUEST_MS = 20_000;

/** Asks as the window does. Playwright cannot follow a page into a new renderer, so this goes by way of main. */
async function ask<T>(app: App, name: RequestName, input: object): Promise<T> {
  const script = `recto.request('${name}', ${JSON.stringify(input)})`;
  const asking = app.electron.evaluate(
    ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
    script,
  );
  const outcome = await Promise.race([asking, delay(REQUEST_MS, { error: 'No reply' }, { ref: false })]);
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.value;
}

async function processesIn(sandbox: Sandbox, word = ''): Promise<string[]> {
  const [pids] = await processesOfEach([{ marker: `TEST_SANDBOX=${sandbox.root}` }]);
  return (await Promise.all(pids.map((pid) => processDetails.commandLineOf(pid))))
    .map((words) => words.join(' '))
    .filter((line) => line.includes(word));
}

function show(app: App, id: string): Promise<unknown> {
  return app.electron.evaluate(
    ({ BrowserWindow }, sessionId) =>
      BrowserWindow.getAllWindows()[0].webContents.send('recto:event', 'reveal', { key: '', sessionId }),
    id,
  );
}

test(`seed ${process.env.SOAK_SEED}: nothing accepted is lost, nothing is orphaned, and memory levels off`, async ({
  app,
  sandbox,
}) => {
  // One stream each, so that how the lanes interleave does not change what each one does.
  const [forKills, forPages, forAnswers] = [0, 1, 2].map((lane) =>
    seededRandom(Number(process.env.SOAK_SEED) * 7919 + lane),
  );
  const pick = <T>(random: () => number, items: T[]): T => items[Math.floor(random() * items.length)];
  const ids: string[] = [];
  for (const agent of TABS) ids.push(await app.open(agent));
  const flooding = ids.slice(-3);
  sandbox.script('flood', FLOOD);
  const startFloods = async (): Promise<void> => {
    for (const id of flooding) await app.send(id, 'flood');
  };
  await startFloods();

  const [pages, answers]: [string[], string[]] = [[], []];
  let asked = 0;
  const publish = async (): Promise<void> => {
    while (asked < PAGES) {
      const token = `page-${++asked}-token`;
      const { code } = await app.webpane(
        pick(forPages, ids),
        ['-'],
        `# ${token}\n\n${'Rye. '.repeat(forPages() * 4000)}\n\n<form><input name="why"></form>`,
      );
      if (code === 0) pages.push(token);
    }
  };
  const answer = async (): Promise<void> => {
    for (let count = 0; asked < PAGES; count++, await delay(250)) {
      const [id, share, text] = [pick(forAnswers, ids), forAnswers(), `answer-${count}-token`];
      try {
        await show(app, id);
        const { agent, conversationId } = await app.session(id);
        const names = await app.pageNames(id);
        const page = { conversation: { agent, id: conversationId }, name: names[Math.floor(share * names.length)] };
        await ask(app, 'answers.send', {
          key: text,
          sentAt: Date.now(),
          target: { kind: 'page', page, revision: 1, action: null, fields: {} },
          draft: { text },
        });
        answers.push(text);
      } catch {
        // Refused, or cut off by a kill: it was never accepted.
      }
    }
  };

  const kills = { renderer: 0, main: 0, host: 0 };
  const KILLS: Record<keyof typeof kills, () => Promise<unknown>> = {
    renderer: () =>
      app.electron.evaluate(async ({ BrowserWindow }) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        process.kill(webContents.getOSProcessId(), 'SIGKILL');
        await new Promise((loaded) => webContents.once('did-finish-load', () => loaded(undefined)));
      }),
    async main() {
      const before = (await app.sessions()).map(({ pid }) => pid);
      await app.crash();
      await app.launch();
      expect((await app.sessions()).map(({ pid }) => pid)).toEqual(before);
    },
    async host() {
      const before = (await app.sessions()).map(({ pid }) => pid);
      await killHost(sandbox);
      await expect.poll(async () => (await app.sessions()).filter(({ pid }) => before.includes(pid))).toEqual([]);
      for (const id of ids) await show(app, id);
      for (const id of ids) await expect.poll(async () => (await app.session(id)).state).toMatch(/idle|working/);
      expect(await processesIn(sandbox, 'bin/flood'), 'what outlived the host').toEqual([]);
      await startFloods();
    },
  };
  const memory: number[] = [];
  const disturb = async (): Promise<void> => {
    while (asked < PAGES * SHARE_WITH_KILLS) {
      await delay(2000 + forKills() * 6000);
      const victim = pick(forKills, Object.keys(KILLS) as (keyof typeof kills)[]);
      await KILLS[victim]();
      kills[victim]++;
    }
    const roots = await rootPidsOf(app.electron, sandbox);
    for (; asked < PAGES; await delay(2000)) memory.push(await memoryMiB(roots));
  };
  await Promise.all([publish(), publish(), answer(), disturb()]);

  for (const id of ids) await app.pageNames(id);
  const root = sandbox.data('pages');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.md$|feedback.*\.json$/.test(name),
  );
  const stored = files.map((name) => /(?:^# |"text": ")(\w+-\d+-token)/.exec(sandbox.read(join(root, name)))?.[1]);
  expect(
    [...pages, ...answers].filter((token) => stored.filter((each) => each === token).length !== 1),
    'lost or doubled',
  ).toEqual([]);

  await app.quit('--stop-agents');
  await expect.poll(() => processesIn(sandbox), 'orphans').toEqual([]);

  const [first = 0, second = 0, third = 0] = [0, 1, 2].map((at) =>
    percentile(memory.slice((at * memory.length) / 3, ((at + 1) * memory.length) / 3), 0.5),
  );
  console.log({
    pages: pages.length,
    answers: answers.length,
    kills,
    memoryMiB: [first, second, third].map(Math.round),
  });
  expect(pages.length).toBeGreaterThan(PAGES * 0.95);
  expect(answers.length).toBeGreaterThan(PAGES * 0.05);
  expect(third).toBeLessThan(second * 1.05);
});
