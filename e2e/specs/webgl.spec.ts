import type { App } from '../support/app';
import { cellPoint, onView, openStub, viewText } from '../support/terminal';
import { expect, test } from '../support/test';

const ELECTRON = process.env.RECTO_TEST_WEBGL;
const SOFTWARE_GPU = [
  '--use-gl=angle',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--ignore-gpu-blocklist',
];
const CANVAS = '.xterm-screen > canvas:not([class])';

test.skip(!ELECTRON, 'This Electron cannot draw WebGL.');

async function launch(app: App, settings: object, ...flags: string[]): Promise<void> {
  app.executable = ELECTRON ?? '';
  await app.launch(...SOFTWARE_GPU, ...flags);
  await change(app, settings);
}

async function change(app: App, settings: object): Promise<void> {
  await app.window.evaluate(`window.recto.request('settings.change', ${JSON.stringify(settings)})`);
}

async function expectRenderer(app: App, renderer: 'WebGL' | 'DOM'): Promise<void> {
  await expect(app.terminal.locator(CANVAS)).toHaveCount(renderer === 'WebGL' ? 1 : 0);
  await expect(app.terminal.locator('.xterm-rows')).toHaveCount(renderer === 'DOM' ? 1 : 0);
}

/** The colour that the window shows in the middle of a cell. */
async function colorAt(app: App, column: number, row: number): Promise<number[]> {
  const [x, y] = await cellPoint(app, column, row);
  const png = await app.window.screenshot({ clip: { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 } });
  return app.electron.evaluate(({ nativeImage }, base64) => {
    const bgra = nativeImage.createFromDataURL(`data:image/png;base64,${base64}`).toBitmap();
    return [...bgra.subarray(0, 3)].reverse();
  }, png.toString('base64'));
}

async function picture(app: App): Promise<string> {
  await app.window.evaluate(() => document.fonts.ready.then(() => new Promise(requestAnimationFrame)));
  return (await app.terminal.locator('.xterm-screen').screenshot()).toString('base64');
}

/** Turning the GPU off and on throws away every glyph that it had drawn. */
async function expectSameAsFreshlyDrawn(app: App, earlier: string): Promise<void> {
  for (const gpu of [false, true]) {
    await change(app, { gpu });
    await expectRenderer(app, gpu ? 'WebGL' : 'DOM');
  }
  await expect.poll(async () => (await picture(app)) === earlier, 'the same pixels').toBe(true);
}

for (const scale of [1, 1.25]) {
  test(`WebGL draws, is lost and is turned off, and the program is never resized (scale ${scale})`, async ({
    recto: app,
  }) => {
    await launch(app, { gpu: false }, `--force-device-scale-factor=${scale}`);
    const { id } = await openStub(app, "printf '\\e[48;2;200;40;40m   \\e[m\\e[38;2;40;140;220m███\\e[m\\r\\n'");
    await expect.poll(() => onView(app, ({ rows }) => rows)).toBeGreaterThan(30);
    // The view is resized when the program is, and only then.
    await onView(app, (terminal) => void terminal.onResize(() => Object.assign(terminal, { wasResized: true })));
    const box = await app.terminal.locator('.xterm-screen').boundingBox();
    const expectDrawnBy = async (renderer: 'WebGL' | 'DOM'): Promise<void> => {
      await expectRenderer(app, renderer);
      await expect.poll(() => colorAt(app, 1, 0)).toEqual([200, 40, 40]);
      await expect.poll(() => colorAt(app, 4, 0)).toEqual([40, 140, 220]);
      expect(await app.terminal.locator('.xterm-screen').boundingBox()).toEqual(box);
      expect(await onView(app, (terminal) => 'wasResized' in terminal)).toBe(false);
    };
    await expectDrawnBy('DOM');
    await expect(app.terminal.locator('.xterm-viewport')).toHaveCSS('background-color', 'rgba(0, 0, 0, 0)');

    await change(app, { gpu: true });
    await expectDrawnBy('WebGL');

    await app.terminal
      .locator(CANVAS)
      .evaluate((canvas: HTMLCanvasElement) =>
        canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext(),
      );
    await expectDrawnBy('DOM');

    await openStub(app);
    await app.tabs.first().click();
    await expectDrawnBy('WebGL');

    await app.command('Settings');
    await app.window.getByLabel('Draw terminals with the GPU').click();
    await app.window.keyboard.press('Escape');
    await expectDrawnBy('DOM');
    await app.shows(id, 'ready');
  });
}

test('more tabs than there are WebGL contexts each draw their own screen, also after the GPU process dies', async ({
  recto: app,
}) => {
  const TABS = 18;
  await launch(app, { liveSessions: TABS });
  const expectTab = (tab: number): Promise<void> => expect.poll(() => colorAt(app, 1, 0)).toEqual([10 * tab, 99, 99]);
  for (let tab = 0; tab < TABS; tab++) {
    await app.create('command', ['sh', '-c', `printf '\\033[48;2;${10 * tab};99;99m    \\033[m'; cat`]);
    await expectTab(tab);
    await expectRenderer(app, 'WebGL');
  }
  for (const tab of [0, 1, TABS - 1]) {
    await app.tabs.nth(tab).click();
    await expectRenderer(app, 'WebGL');
    await expectTab(tab);
  }
  const gpu = await app.electron.evaluate(({ app }) => app.getAppMetrics().find(({ type }) => type === 'GPU')?.pid);
  process.kill(gpu ?? Number.NaN, 'SIGKILL');
  await expectRenderer(app, 'DOM');
  await expectTab(TABS - 1);
  await app.tabs.nth(1).click();
  await expectTab(1);
});

test('glyphs stay right, in every tab, when a font loads late and when there are too many for the atlas', async ({
  recto: app,
  sandbox,
}) => {
  await launch(app, { fontSize: 32 });
  // For each key, a screen on which no two cells have the same letter and colour.
  sandbox.write(
    'glyphs.js',
    `let count = 0, screens = 0;
     const cell = () => '\\x1b[38;2;255;' + (128 + (++count >> 7) % 128) + ';' + (128 + count % 128) + 'm' + 'MW@#8&Q'[count % 7];
     process.stdin.on('data', () => {
       const [cols, rows] = process.stdout.getWindowSize();
       process.stdout.write('\\x1b[H' + Array.from({ length: cols * (rows - 1) }, cell).join('') + '\\x1b[m' + ++screens + '.');
     });`,
  );
  await openStub(app, "printf '\\e[?25l'", 'node glyphs.js > /dev/tty; :');
  await expectRenderer(app, 'WebGL');
  await openStub(app, "printf '\\e[?25lPlain text, and \\e[1;32mgreen\\e[m\\r\\n'", 'cat > /dev/tty; :');
  await expectRenderer(app, 'WebGL');
  await app.press();
  await app.window.keyboard.insertText('⎿ ⏵ ✻ ⠋');
  await expect.poll(() => onView(app, ({ buffer }) => buffer.active.cursorX)).toBe(7);
  await app.window.evaluate(() => new Promise(requestAnimationFrame));
  const quiet = await picture(app);
  await expectSameAsFreshlyDrawn(app, quiet);

  // The atlas is full when xterm copies four of its pages onto a larger one.
  const merges = await app.window.evaluateHandle(() => {
    const seen = new Set<HTMLCanvasElement>();
    const { prototype } = CanvasRenderingContext2D;
    prototype.drawImage = new Proxy(prototype.drawImage, {
      apply: (draw, context, args) => {
        if (args[0].width >= 512) seen.add(context.canvas);
        return Reflect.apply(draw, context, args);
      },
    });
    return seen;
  });
  await app.tabs.first().click();
  await expectRenderer(app, 'WebGL');
  for (let screen = 1; (await merges.evaluate(({ size }) => size)) < 2; screen++) {
    await app.press('x');
    await expect.poll(() => viewText(app), { intervals: [10] }).toContain(`\n${screen}.`);
    await app.window.evaluate(() => new Promise(requestAnimationFrame));
  }
  const busy = await picture(app);
  await app.tabs.last().click();
  await expect.poll(async () => (await picture(app)) === quiet, 'the other tab is as it was').toBe(true);
  await app.tabs.first().click();
  await expectSameAsFreshlyDrawn(app, busy);
});
