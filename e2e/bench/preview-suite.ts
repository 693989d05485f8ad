import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { agreeToPreview, DevApp } from '../support/dev-app';
import type { Sandbox } from '../support/sandbox';
import { medianOf, type Result } from './results';
import { cpuPercent, rootPidsOf } from './usage';

const CPU_SECONDS = 20;
/** V8 compacts each process's heap once, some 35 s after it starts. */
const SETTLE_MS = 45_000;
const ANIMATION = `document.body.animate({ rotate: ['0deg', '1deg'] }, { duration: 500, iterations: Infinity });
  (function draw() { document.querySelector('p').textContent = performance.now(); requestAnimationFrame(draw); })();`;

/** Runs in the window. From the release of the button on an element until its screenshot is stored. */
async function timeOfPin(): Promise<number> {
  const { tabs } = (await window.recto.request('app.state')).value;
  const target = { kind: 'preview', checkout: tabs.find(({ id }) => id === window.sessionId).checkout };
  const before = await window.recto.request('answers.read', { target });
  const { timeStamp } = await new Promise<Event>((released) =>
    addEventListener('pointerup', released, { once: true, capture: true }),
  );
  const count = (notes) => notes.value.draft.comments.filter(({ image }) => image).length;
  while (count(await window.recto.request('answers.read', { target })) === count(before))
    await new Promise((next) => setTimeout(next, 4));
  return performance.now() - timeStamp;
}

/** Runs in the window. From the click on "Comment" until an element can be picked. */
async function timeOfFreeze(button: HTMLElement): Promise<number> {
  const start = performance.now();
  button.click();
  while (!document.querySelector('.pick-layer')) await new Promise((next) => setTimeout(next));
  return performance.now() - start;
}

export async function previewSuite(sandbox: Sandbox): Promise<Result[]> {
  const shop = new DevApp(sandbox);
  await shop.start();
  const app = new App(sandbox);
  await app.launch();
  const id = await app.open('shell');
  const loaded = await app.electron.evaluate(
    ({ webContents }) =>
      webContents.getAllWebContents().length -
      1 +
      Object.keys(process.mainModule.constructor._cache).filter((path) => /preview-views/.test(path)).length,
  );

  await app.webpane(id, ['preview', shop.url]);
  const page = await agreeToPreview(app);
  const position = await page.getByRole('button').boundingBox();
  await app.window.evaluate((sessionId) => Object.assign(window, { sessionId }) && undefined, id);
  const freezes: number[] = [];
  const pin = await medianOf(7, async () => {
    await delay(700);
    freezes.push(await app.button('Comment on an element or region').evaluate(timeOfFreeze));
    const timing = app.window.evaluate(timeOfPin);
    await delay(300);
    await app.button(/^Pick an element/).click({ position: { x: position.x + 8, y: position.y + 8 } });
    const ms = await timing;
    await app.window.keyboard.type('Larger\n');
    return ms;
  });
  const freeze = await medianOf(freezes.length, async () => freezes.pop() ?? 0);

  await page.evaluate(ANIMATION);
  // Every tab of its own checkout shows the preview.
  await app.openIn(sandbox.home, 'shell');
  const roots = await rootPidsOf(app.electron, sandbox);
  await delay(SETTLE_MS);
  const hidden = await cpuPercent(roots, CPU_SECONDS);
  await app.quit('--stop-agents');
  await shop.stop();
  return [
    { measure: 'Views and modules loaded before a preview is opened', unit: '', value: loaded, target: 0 },
    { measure: 'Comment pressed, until an element can be picked', unit: 'ms', value: freeze },
    { measure: 'A pin with its screenshot and source line', unit: 'ms', value: pin, target: 200 },
    { measure: 'CPU of the whole app, with an animated preview hidden', unit: '%', value: hidden, target: 1 },
  ];
}
