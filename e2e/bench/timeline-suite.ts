import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { writeClaude } from '../support/stores';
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
    command: at % 2 === 0 ? `npm test -- loaf-${at}` : undefined,
    output: 'ok: a loaf has its price\n'.repeat(320),
  }));
  const app = new App(sandbox);
  await app.launch();
  const openWithTurns = async (): Promise<void> => {
    const id = await app.conversationOtherThan(await app.open('claude'), null);
    writeClaude(sandbox.home, { id, dir: sandbox.project, startMs: Date.now() - 5000, exchanges });
    await delay(3000);
  };
  const show = (): Promise<number> => app.button('Timeline').evaluate(timeToTurn, TURNS);

  await openWithTurns();
  const cold = await show();
  await openWithTurns();
  const unread = await show();
  const again = await medianOf(RUNS, async () => {
    await app.button('Terminal').click();
    await delay(500);
    return show();
  });
  const first = await app.button('First turn').evaluate(timeToTurn, 1);
  await app.quit('--stop-agents');

  const of = { unit: 'ms', target: TARGET_MS };
  return [
    { measure: `A timeline of ${TURNS} turns on screen, starting the history process`, value: cold, ...of },
    { measure: `A timeline of ${TURNS} turns on screen, first time for its transcript`, value: unread, ...of },
    { measure: `A timeline of ${TURNS} turns on screen, later times`, value: again, ...of },
    { measure: 'From its last turn to its first', value: first, ...of },
  ];
}
