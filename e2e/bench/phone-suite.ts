import { setTimeout as delay } from 'node:timers/promises';
import { ModelServer } from '../model/server';
import { configureAgents, turnOffAnimations } from '../support/agent-homes';
import { App } from '../support/app';
import { askWindow, Phone } from '../support/phone';
import type { Sandbox } from '../support/sandbox';
import { medianOf, type Result } from './results';

const ONE_WAY_MS = 100;
const RUNS = 5;
const SESSIONS = 20;
const IDLE_MINUTES = 2;

/** Runs in the phone's browser, before the app. It notes when the inbox is first drawn, and when it is first live. */
function noteFirstSights(): void {
  const selectors = { drawn: '.inbox-item', live: '[data-is-connected="true"]' };
  const sights: Record<string, number> = {};
  Object.assign(window, { sights });
  new MutationObserver(() => {
    for (const [name, selector] of Object.entries(selectors))
      if (document.querySelector(selector)) sights[name] ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

/** With no connection left over from the time before. */
async function reopen(phone: Phone): Promise<{ drawn: number; live: number }> {
  await phone.page.goto('about:blank');
  phone.network.cut();
  phone.network.restore();
  await delay(1000);
  await phone.page.goto(phone.origin);
  await phone.isConnected();
  return phone.page.evaluate(() => window.sights);
}

/** From the tap until the agent has its answer, which the core's reply shows. The reply's own trip is taken off. */
async function timeToAllow(phone: Phone): Promise<number> {
  await phone.page.locator('button:text-is("Allow"):not([aria-disabled="true"])').waitFor();
  const trips = await phone.button('Allow').evaluate(async (button: HTMLElement) => {
    const { request } = window.recto;
    const replied = new Promise((resolve) => {
      window.recto.request = (name, input) =>
        request(name, input).finally(() => name === 'asks.decide' && resolve(undefined));
    });
    const start = performance.now();
    button.click();
    await replied;
    window.recto.request = request;
    return performance.now() - start;
  });
  return trips - ONE_WAY_MS;
}

export async function phoneSuite(sandbox: Sandbox): Promise<Result[]> {
  const model = await ModelServer.start();
  Object.assign(sandbox.env, configureAgents(sandbox.home, sandbox.project, model.url));
  turnOffAnimations(sandbox.home);
  const app = new App(sandbox);
  await app.launch();
  const isLoaded = (): Promise<boolean> =>
    app.electron.evaluate(() =>
      Object.keys(process.getBuiltinModule('node:module')._cache).some((path) => /chunk-service-/.test(path)),
    );
  const id = await app.open('claude');
  for (let count = 1; count < SESSIONS; count++) await app.open('shell');
  const wasLoaded = await isLoaded();

  const phone = await Phone.start(app);
  await phone.context.addInitScript(noteFirstSights);
  phone.network.delayMs = ONE_WAY_MS;
  await phone.pair();
  if (!(await isLoaded())) throw new Error('The code that serves phones has another name now.');
  await phone.hasKeptApp();
  await delay(3000);
  const firstLoad = phone.network.bytes;

  const ask = async (): Promise<void> => {
    const phrase = `message ${performance.now()};`;
    model.on(phrase, { shell: `touch ${model.requests.length}` });
    await app.send(id, phrase);
    await app.reaches(id, 'needs-you');
  };
  const allow = await medianOf(RUNS, async () => {
    await ask();
    const time = await timeToAllow(phone);
    await app.reaches(id, 'idle');
    return time;
  });
  await ask();
  const drawn = await medianOf(RUNS, async () => (await reopen(phone)).drawn);
  const live = await medianOf(RUNS, async () => (await reopen(phone)).live);

  await delay(5000);
  const before = phone.network.bytes;
  await delay(IDLE_MINUTES * 60_000);
  const idle = (phone.network.bytes - before) / IDLE_MINUTES;
  if (!(await askWindow(app, 'phones.status')).phones[0].isConnected) throw new Error('The phone was not connected.');
  await phone.close();
  await app.quit('--stop-agents');
  model.stop();
  return [
    { measure: 'A first load, with pairing', unit: 'KB', value: firstLoad / 1000, target: 250 },
    { measure: 'A later opening, to the inbox as last heard', unit: 'ms', value: drawn, target: 1000 },
    { measure: 'A later opening, to the live inbox', unit: 'ms', value: live, target: 1000 },
    { measure: 'Allow reaches the agent', unit: 'ms', value: allow, baseline: ONE_WAY_MS, target: ONE_WAY_MS + 50 },
    { measure: 'Idle traffic with 20 sessions', unit: 'bytes a minute', value: idle, target: 1000 },
    { measure: 'Turned off: its server’s modules loaded', unit: '', value: Number(wasLoaded), target: 0 },
  ];
}
