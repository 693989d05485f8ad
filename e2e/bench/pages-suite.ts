import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { CACHE_FORM } from '../support/pages';
import type { Sandbox } from '../support/sandbox';
import { nextPaint } from './paint';
import { medianOf, percentile, type Result } from './results';

const RUNS = 9;
const STORED_PAGES = 2000;

/** Plays the agent's part over stdio. */
async function connectMcp(webpane: string, env: NodeJS.ProcessEnv) {
  const server = spawn(webpane, ['mcp'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: server.stdout });
  let id = 0;
  const ask = async (method: string, params: object): Promise<string> => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    const [line] = await once(lines, 'line');
    if (line.includes('"isError":true')) throw new Error(line);
    return line;
  };
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  return {
    call: (name: string, args: object) => ask('tools/call', { name, arguments: args }),
    close: () => server.stdin.end(),
  };
}

export async function pagesSuite(sandbox: Sandbox): Promise<Result[]> {
  const app = new App(sandbox);
  await app.launch();
  const id = await app.open('shell');
  const env = { ...sandbox.env, RECTO_SESSION: id, RECTO_DROP: app.sandbox.dropFolder(id) };
  const webpane = sandbox.data('bin', 'webpane');
  const mcp = await connectMcp(webpane, env);
  let count = 0;
  const form = (): string => `${CACHE_FORM}\nNumber ${++count}.`;

  const timeToPaint = async (publish: () => Promise<unknown>): Promise<number> => {
    await delay(2200);
    const [start, painted] = [Date.now(), nextPaint(app.window)];
    await publish();
    return (await painted) - start;
  };

  const measure = async (): Promise<number[]> => {
    const times: number[][] = [];
    const title = `Shown ${count}`;
    const shown = await app.publish(id, 'shown.md', form(), '--title', title);
    await app.pane.getByRole('navigation').getByRole('button', { name: title }).click();
    for (let run = 0; run < RUNS; run++) {
      // A new page does not always replace the one on show, so a new revision stands in for it.
      const file = sandbox.write('shown.md', form());
      const byCommand = await timeToPaint(() =>
        once(spawn(webpane, [file, '--replace', shown], { env, stdio: 'ignore' }), 'exit'),
      );
      const byMcp = await timeToPaint(() => mcp.call('publish_page', { title, content: form(), replace: shown }));

      const waiting = mcp.call('get_answers', { wait_seconds: 30 }).then(() => Date.now());
      await app.pane.getByText('is waiting for an answer').waitFor();
      await delay(200);
      const clickedAt = await app.button('Send to agent').evaluate((button: HTMLElement) => {
        const now = Date.now();
        button.click();
        return now;
      });
      times.push([byCommand, byMcp, (await waiting) - clickedAt]);
    }
    const publish = await medianOf(RUNS, async () => {
      await delay(200);
      const start = performance.now();
      await mcp.call('publish_page', { title: 'Cache', content: form() });
      return performance.now() - start;
    });
    const [byCommand = 0, byMcp = 0, send = 0] = [0, 1, 2].map((at) =>
      percentile(
        times.map((each) => each[at] ?? 0),
        0.5,
      ),
    );
    return [byCommand, byMcp, publish, send];
  };

  const few = await measure();
  for (let page = 0; page < STORED_PAGES; page++)
    await mcp.call('publish_page', { title: `Page ${page}`, content: `Page ${page}` });
  await delay(3000);
  const many = await measure();
  mcp.close();
  await app.quit('--stop-agents');

  const targets = {
    'webpane call to painted page': 150,
    'MCP publish to painted page': 80,
    'MCP publish': 100,
    'Send to a waiting agent': 50,
  };
  return Object.entries(targets).flatMap(([measure, target], at) => [
    { measure, unit: 'ms', value: few[at] ?? Number.NaN, target },
    { measure: `${measure}, 2,000 pages stored`, unit: 'ms', value: many[at] ?? Number.NaN, target },
  ]);
}
