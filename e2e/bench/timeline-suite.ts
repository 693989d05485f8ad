import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { OPENCODE, report } from '../support/stand-in-agent';
import { writeOpencode } from '../support/stores';
import { medianOf, type Result } from './results';

const TURNS = 500;
const RUNS = 5;
const TARGET_MS = 200;

/** Runs in the window. From the click to the end of the frame that has this turn. */
async function timeToTurn(button: HTMLElement, number: number): Promise<number> {
  const start = performance.now();
  button.click();
  while (!document.querySelector(`.turn[aria-label="Turn ${number}"]`)) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

export async function timelineSuite(sandbox: Sandbox): Promise<Result[]> {
  Repository.at(sandbox.project, sandbox.env, { 'src/prices.ts': 'export {};\n' });
  const exchanges = Array.from({ length: TURNS }, (_, at) => ({
    prompt: `Round the price of loaf ${at} last, and add a test.`,
    reply: `Rounded it in \`src/prices.ts:1\`.\n\n${'- The total is **now** worked out in pence.\n'.repeat(8)}`,
    command: `npm test -- loaf-${at}`,
    output: 'ok: a loaf has its price\n'.repeat(160),
  }));
  for (const id of ['ses_cold', 'ses_worked'])
    writeOpencode(sandbox.home, { id, dir: sandbox.project, startMs: Date.now() - 5000, exchanges }, id);
  sandbox.script('opencode', OPENCODE);
  const app = new App(sandbox);
  app.installsAgents = false;
  await app.launch();
  const openIn = async (sessionId: string, turns: number): Promise<void> => {
    const session = await app.session(await app.open('opencode'));
    report(sandbox, session, { sessionId, turns });
    await app.isIn(session.id, sessionId);
    await delay(3000);
  };
  const show = (): Promise<number> => app.button('Timeline').evaluate(timeToTurn, TURNS);

  await openIn('ses_cold', 0);
  const cold = await show();
  await openIn('ses_worked', 1);
  const afterTurn = await show();
  const again = await medianOf(RUNS, async () => {
    await app.button('Terminal').click();
    await delay(500);
    return show();
  });
  const first = await app.button('First turn').evaluate(timeToTurn, 1);
  await app.quit('--stop-agents');

  const of = { unit: 'ms', target: TARGET_MS };
  return [
    { measure: `A timeline of ${TURNS} turns on screen, with no turn since launch`, value: cold, ...of },
    { measure: `A timeline of ${TURNS} turns on screen, first time after a turn`, value: afterTurn, ...of },
    { measure: `A timeline of ${TURNS} turns on screen, later times`, value: again, ...of },
    { measure: 'From its last turn to its first', value: first, ...of },
  ];
}
