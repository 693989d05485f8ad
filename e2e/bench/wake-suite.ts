import { setTimeout as delay } from 'node:timers/promises';
import { ModelServer } from '../model/server';
import { configureAgents } from '../support/agent-homes';
import { App } from '../support/app';
import { ALL_AGENTS, type Sandbox } from '../support/sandbox';
import { AGENT_NAMES } from './agents-suite';
import { percentile, type Result } from './results';

const RUNS = 5;

/** From Send to the idle agent's next request to its model. */
export async function wakeSuite(sandbox: Sandbox): Promise<Result[]> {
  const model = await ModelServer.start();
  Object.assign(sandbox.env, configureAgents(sandbox.home, sandbox.project, model.url));
  const app = new App(sandbox);
  await app.launch();
  const results: Result[] = [];
  for (const agent of ALL_AGENTS) {
    const id = await app.open(agent);
    model.on('show it', { mcp: 'publish_page', args: { title: 'Menu', content: 'Rye' } });
    await app.ask(id, 'show it');
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      await app.window.getByRole('textbox', { name: 'Reply to this page' }).fill(`Reply ${run}`);
      await delay(3000);
      const before = model.requests.length;
      const clickedAt = await app.button('Send to agent').evaluate((button: HTMLElement) => {
        const now = Date.now();
        button.click();
        return now;
      });
      while (model.requests.length === before) await delay(2);
      times.push(Date.now() - clickedAt);
      await app.pane.getByText('Delivered', { exact: true }).waitFor();
      await app.reaches(id, 'idle');
    }
    results.push({
      measure: `Send wakes an idle ${AGENT_NAMES[agent]}`,
      unit: 'ms',
      value: percentile(times, 1),
      target: 1000,
    });
    await app.recto('close', id);
  }
  await app.quit('--stop-agents');
  model.stop();
  return results;
}
