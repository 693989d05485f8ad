import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { connectMcp, type Mcp, sessionEnvironment } from '../support/mcp';
import { CACHE_FORM } from '../support/pages';
import type { Sandbox } from '../support/sandbox';
import { medianOf, type Result } from './results';
import { Screen } from './screen';
import { timed } from './timing';

const RUNS = 9;
const STORED_PAGES = 2000;
/** Long enough for the next page's process to be ready, as it is between two of an agent's pages. */
const PAUSE_MS = 1700;

interface Publisher {
  env: NodeJS.ProcessEnv;
  mcp: Mcp;
}

/** `recto new` starts the app too, with no debugger, which would hold up each new frame. */
async function openPublisher(sandbox: Sandbox, storedPages: number): Promise<Publisher> {
  const id = (await sandbox.run('recto', ['new', '--agent', 'shell'])).stdout.trim();
  const env = sessionEnvironment(sandbox, id);
  // The first page starts the tool server, as an agent's launch would have.
  await sandbox.run('webpane', ['-'], { env, input: '# First' });
  await delay(PAUSE_MS);
  const mcp = await connectMcp(sandbox, id);
  for (let page = 0; page < storedPages; page++)
    await mcp.call('publish_page', { title: `Page ${page}`, content: `Page ${page}` });
  return { env, mcp };
}

/** Each timed revision turns a large letter red, which shows only once the page's font has loaded. */
async function timePublishing(sandbox: Sandbox, screen: Screen, { env, mcp }: Publisher, replace: string) {
  let count = 0;
  const form = (color: string): string =>
    `<div style="color:${color};font-size:300px;font-weight:900;line-height:1">I</div>\n\n${CACHE_FORM}\nNumber ${++count}.`;
  const publish = (color: string): Promise<string> =>
    mcp.call('publish_page', { title: 'Shown', content: form(color), replace: count > 1 ? replace : undefined });
  await publish('red');
  const mark = await screen.findMark('the page');
  const timeToPaint = (act: () => unknown): Promise<number> =>
    medianOf(RUNS, async () => {
      await screen.time(() => void publish('gray'), mark, false);
      sandbox.write('shown.md', form('red'));
      await delay(PAUSE_MS);
      return screen.time(act, mark);
    });
  const webpane = (): unknown =>
    spawn(sandbox.data('bin', 'webpane'), ['shown.md', '--replace', replace], {
      env,
      cwd: sandbox.project,
      stdio: 'ignore',
    });
  return {
    byCommand: await timeToPaint(webpane),
    byMcp: await timeToPaint(() => publish('red')),
    reply: await medianOf(RUNS, () => delay(200).then(() => timed(() => publish('gray')))),
  };
}

async function timeSend(app: App, { mcp }: Publisher, replace: string): Promise<number> {
  return medianOf(RUNS, async () => {
    await mcp.call('publish_page', { title: 'Shown', content: CACHE_FORM, replace });
    const waiting = mcp.call('get_answers', { wait_seconds: 30 }).then(() => Date.now());
    await app.pane.getByText('is waiting for an answer').waitFor();
    await delay(PAUSE_MS);
    const clickedAt = await app.button('Send to agent').evaluate((button: HTMLElement) => {
      const now = Date.now();
      button.click();
      return now;
    });
    return (await waiting) - clickedAt;
  });
}

export async function pagesSuite(sandbox: Sandbox): Promise<Result[]> {
  const screen = await Screen.start(sandbox);
  const results: Result[] = [];
  try {
    for (const stored of [0, STORED_PAGES]) {
      const publisher = await openPublisher(sandbox, stored);
      const shown = String(stored + 2);
      const { byCommand, byMcp, reply } = await timePublishing(sandbox, screen, publisher, shown);
      await sandbox.run('recto', ['quit']);
      const app = new App(sandbox);
      await app.launch();
      const send = await timeSend(app, publisher, shown);
      await publisher.mcp.close();
      await app.quit('--stop-agents');
      const row = (measure: string, value: number, target: number): Result => ({
        measure: stored ? `${measure}, 2,000 pages stored` : measure,
        unit: 'ms',
        value,
        target,
      });
      results.push(
        row('webpane call to painted page', byCommand, 1.5 * byMcp),
        row('MCP publish to painted page', byMcp, 80),
        row('MCP publish', reply, 100),
        row('Send to a waiting agent', send, 50),
      );
    }
  } finally {
    screen.stop();
  }
  return results;
}
