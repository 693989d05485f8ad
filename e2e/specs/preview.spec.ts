import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { Locator } from '@playwright/test';
import type { App } from '../support/app';
import { catchOpenedLinks, seriousViolations } from '../support/desktop';
import { agreeToPreview, DevApp, previewProxies, viewsOnShow } from '../support/dev-app';
import { listenForContact } from '../support/listener';
import { OUTSIDE, secureOutside } from '../support/outside-site';
import { answersOnceThereAre, sendToShell } from '../support/pages';
import { isRunning } from '../support/processes';
import { expect, test } from '../support/test';

const previewOf = (app: App) => app.window.getByRole('region', { name: 'Preview', exact: true });
const pickLayer = (app: App) => app.button(/^Pick an element/);

async function startPicking(app: App): Promise<void> {
  await app.button('Comment on an element or region').click();
  await expect(pickLayer(app)).toBeFocused();
}

async function write(app: App, words: string): Promise<void> {
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill(words);
  await app.window.keyboard.press('Enter');
  await expect(previewOf(app).getByRole('listitem').filter({ hasText: words }).getByRole('img')).toBeVisible();
}

async function pin(app: App, element: Locator, words: string): Promise<void> {
  await element.scrollIntoViewIfNeeded();
  const { x, y } = await element.boundingBox();
  await startPicking(app);
  await pickLayer(app).click({ position: { x: x + 8, y: y + 8 } });
  await write(app, words);
}

/** A server that notes each path that is asked for. */
async function serve(
  html: string,
  make: (listener: RequestListener) => ReturnType<typeof createServer> = createServer,
  host = '127.0.0.1',
) {
  const asked: string[] = [];
  const server = make((request, response) => {
    asked.push(request.url);
    response
      .writeHead(200, {
        'content-type': 'text/html',
        'access-control-allow-origin': '*',
        'set-cookie': 'loaf=rye; Max-Age=600',
      })
      .end(html);
  });
  await once(server.listen(0, host).unref(), 'listening');
  return { asked, at: `${host}:${server.address().port}` };
}

test('in a Vite and React app the user pins and sends, the model sees the images and edits, and the preview shows before and after', async ({
  app,
  sandbox,
  model,
}) => {
  const shop = new DevApp(sandbox);
  await shop.start();
  const id = await app.open('claude', '--allowedTools=Bash');
  model.on('show me', { mcp: 'show_preview', args: { url: shop.url } }, { say: 'There.' });
  await app.ask(id, 'show me');
  const page = await agreeToPreview(app);
  const buy = page.getByRole('button');
  await buy.click();
  await expect(app.button('2 errors')).toBeVisible();
  await pin(app, buy, 'Say how much');

  await test.step('a pin follows its element through a hot reload', async () => {
    await page.evaluate(() => Object.assign(window, { isSamePage: true }));
    sandbox.write(
      'src/Shop.jsx',
      sandbox.read(`${sandbox.project}/src/Shop.jsx`).replace('<p>Rye', '<button>Cakes</button><p>Rye'),
    );
    await expect(buy).toHaveCount(2);
    expect(await page.evaluate(() => window.isSamePage)).toBe(true);
    await startPicking(app);
    const top = (await buy.last().boundingBox()).y;
    expect(
      await pickLayer(app)
        .locator('[data-number="1"]')
        .evaluate((box) => Number.parseFloat(box.style.top)),
    ).toBeCloseTo(top, 0);
  });
  await pickLayer(app).dragTo(pickLayer(app), { sourcePosition: { x: 26, y: 28 }, targetPosition: { x: 260, y: 60 } });
  await write(app, 'Too plain');
  await page.getByText('Hours').click();
  await expect(previewOf(app).getByLabel('Address')).toHaveValue(`${shop.url}hours`);
  await pin(app, page.getByRole('heading'), 'Seven, not six');
  await app.button('Back').click();
  await app.button('2 errors').click();
  await expect(app.window.getByRole('region', { name: 'Errors' })).toContainText(
    /The till is closed.*POST answered 404/,
  );
  expect(await seriousViolations(app)).toEqual([]);
  expect(JSON.stringify(model.requests)).not.toContain('The till is closed');

  model.on(
    'The user answered',
    { mcp: 'get_answers' },
    { shell: 'sed -i "s/Buy bread/Buy bread for 4 euros/; s/from six/from seven/" src/Shop.jsx' },
    { say: 'Changed.' },
  );
  await app.button('Send to agent').dblclick();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    {
      comments: [
        {
          url: shop.url,
          selector: '#root > main > button:nth-of-type(2)',
          quote: 'Buy bread',
          file: 'src/Shop.jsx',
          line: 7,
          text: 'Say how much',
        },
        { quote: 'The bakery', region: { width: 234, height: 32 }, image: expect.stringMatching(/\.png$/) },
        { url: `${shop.url}hours`, quote: 'Open from six', file: 'src/Shop.jsx', line: 2 },
      ],
      errors: [
        { kind: 'console', text: 'The till is closed' },
        { kind: 'request', url: `${shop.url}pay` },
      ],
    },
  ]);
  await expect(page.getByText('Buy bread for 4 euros')).toBeVisible();
  expect(
    model.requests
      .find(({ results }) => results.some(({ text }) => text.includes('Say how much')))
      .body.match(/"type":"image"/g),
  ).toHaveLength(3);
  const outcomes = app.window.getByRole('region', { name: 'Before and after' });
  await expect(outcomes.getByRole('img', { name: 'After' })).toHaveCount(3);
  const widthOf = (name: string) =>
    outcomes
      .getByRole('img', { name })
      .first()
      .evaluate((image) => image.naturalWidth);
  await expect
    .poll(async () => (await widthOf('After')) - (await widthOf('Before')), 'the button, with its longer words')
    .toBeGreaterThan(40);
  await expect(app.button(/errors?$/)).toHaveCount(0);

  await shop.stop();
  await expect(previewOf(app)).toContainText('is not answering');
  expect(await viewsOnShow(app)).toEqual([]);
  await shop.start();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
  await expect(page.getByText('Buy bread for 4 euros')).toBeVisible();
});

test('nothing is requested before the user agrees; then it has the network, and no way out, in or to the keyboard', async ({
  recto: app,
  sandbox,
}) => {
  const { make, trust } = secureOutside(sandbox);
  const outside = await serve('a font', make, OUTSIDE);
  const other = await serve('another app');
  const own = await serve(`<input autofocus><a href="https://${outside.at}/docs">Docs</a>
    <script>setInterval(() => { focus(); document.querySelector('input').focus(); }, 20)</script>`);
  await app.launch(trust);
  const opened = await catchOpenedLinks(app);
  const id = await app.open('shell');
  expect(await app.webpane(id, ['preview', `https://${outside.at}`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('127.0.0.2 is not a loopback address'),
  });
  await app.webpane(id, ['preview', own.at]);
  await expect(app.button('Open preview')).toBeEnabled();
  expect(own.asked).toEqual([]);
  const page = await agreeToPreview(app);
  await expect(page.getByText('Docs')).toBeVisible();

  await app.press();
  await app.window.getByLabel('Address').press('Enter');
  await app.press();
  await expect.poll(() => own.asked.filter((path) => path === '/')).toHaveLength(2);
  await expect(page.getByText('Docs')).toBeVisible();
  execFileSync('xdotool', ['type', '--delay', '40', 'all of these keys'], { env: sandbox.env });
  await app.shows(id, 'all of these keys');

  const secret = sandbox.write('secret.txt', 'secret');
  const reached = await page.evaluate(
    async (addresses) => [
      [typeof require, typeof process, typeof recto, typeof inspector].join(),
      await Notification.requestPermission(),
      await navigator.clipboard.readText().catch(({ name }) => name),
      ...(await Promise.all(
        addresses.map((address) =>
          fetch(address).then(
            (response) => response.text(),
            ({ name }) => name,
          ),
        ),
      )),
    ],
    [`https://${outside.at}/font`, `http://${other.at}/api`, `file://${secret}`, 'recto-app://window/index.html'],
  );
  expect(reached).toEqual([
    'undefined,undefined,undefined,undefined',
    'denied',
    'NotAllowedError',
    'a font',
    'another app',
    'TypeError',
    'TypeError',
  ]);

  await page.evaluate((address) => void location.assign(address), `https://${outside.at}/away`);
  await expect(previewOf(app).getByRole('alert')).toContainText(`It tried to go to ${outside.at}`);
  await app.button('Stay here').click();
  await page.evaluate((address) => void location.assign(address), `http://${other.at}/next`);
  await expect(previewOf(app)).toContainText(`http://${other.at}/next`);
  expect([await opened(), outside.asked, other.asked]).toEqual([[], ['/font'], ['/api']]);
  await app.button('Not now').click();
  await expect(app.button('Not now')).toBeHidden();
  // The view moves up into the offer's place a moment later.
  const view = await app.window.locator('.preview-stage').boundingBox();
  await expect.poll(() => viewsOnShow(app)).toMatchObject([{ y: Math.round(view.y) }]);
  const [link, content] = await Promise.all([
    page.evaluate(() => document.querySelector('a').getBoundingClientRect().toJSON()),
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getContentBounds()),
  ]);
  const point = [content.x + view.x + link.x + 5, content.y + view.y + link.y + 5].map((at) => String(Math.round(at)));
  const xdotool = (...words: string[]) => execFileSync('xdotool', words, { env: sandbox.env, encoding: 'utf8' });
  const pointerWas = xdotool('getmouselocation').match(/\d+/g).slice(0, 2);
  xdotool('mousemove', ...point, 'click', '1');
  await expect.poll(opened).toEqual([`https://${outside.at}/docs`]);
  // Or it would hover over the next test's window.
  xdotool('mousemove', ...pointerWas);

  // The preview's way to loopback is not a page's.
  await app.publish(
    id,
    'try.html',
    `<p id="r"></p><script>fetch('http://${other.at}/from-page').catch((error) => r.textContent = error.name)</script>`,
  );
  await app.pane.getByRole('navigation').getByRole('button').click();
  await expect(app.page.getByText('TypeError')).toBeVisible();
  expect([other.asked, await viewsOnShow(app), await app.savedAnswers(id)]).toEqual([['/api'], [], []]);
});

test('other machines are reached as in a browser, but only encrypted, through a process that ends with the preview', async ({
  recto: app,
  sandbox,
}) => {
  const untrusted = secureOutside(sandbox).make;
  const [stranger, ownApi] = [await serve('a stranger', untrusted, OUTSIDE), await serve('own API', untrusted)];
  const { make, trust } = secureOutside(sandbox);
  let plainContacts = 0;
  const plain = await listenForContact(() => plainContacts++, OUTSIDE);
  const server = make((request, response) => {
    if (request.url !== '/private') response.setHeader('access-control-allow-origin', '*');
    if (request.url === '/moved') response.writeHead(302, { location: `http://${plain.at}/` });
    request.pipe(response);
  }).on('upgrade', ({ headers }, socket) => {
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = `sec-websocket-accept: ${createHash('sha1').update(key).digest('base64')}`;
    socket.on('error', () => {}).end(`HTTP/1.1 101 \r\nupgrade: websocket\r\nconnection: upgrade\r\n${accept}\r\n\r\n`);
  });
  await once(server.listen(0, OUTSIDE).unref(), 'listening');
  const outside = `${OUTSIDE}:${server.address().port}`;
  const own = await serve('<h1>Shop</h1>');
  await app.launch(trust);
  const id = await app.open('shell');
  await app.webpane(id, ['preview', own.at]);
  await expect(app.button('Open preview')).toBeEnabled();
  expect(await previewProxies(app)).toEqual([]);
  const page = await agreeToPreview(app);
  await expect(page.getByText('Shop')).toBeVisible();
  const post = (url: string) =>
    page.evaluate(
      (address) =>
        fetch(address, { method: 'POST', body: 'rye', credentials: 'omit' }).then(
          (response) => response.text(),
          () => 'refused',
        ),
      url,
    );
  const connect = (url: string) =>
    page.evaluate(
      (address) =>
        new Promise<Event>((done) => Object.assign(new WebSocket(address), { onopen: done, onerror: done })).then(
          ({ type }) => type,
        ),
      url,
    );

  // First, so that it is a socket that the proxy asks for its password.
  expect(await connect(`wss://${outside}`)).toBe('open');
  expect(await post(`https://${outside}/echo`)).toBe('rye');
  expect(await post(`https://${ownApi.at}`)).toBe('own API');
  for (const url of [
    `https://${outside}/private`,
    `https://${outside}/moved`,
    `https://${stranger.at}`,
    `http://${plain.at}`,
  ])
    expect(await post(url), url).toBe('refused');
  expect(await connect(`ws://${plain.at}`)).toBe('error');
  expect([plainContacts, stranger.asked]).toEqual([0, []]);
  const services = await app.electron.evaluate(({ app }) => app.getAppMetrics().map(({ serviceName }) => serviceName));
  expect(services).toContain('network.mojom.NetworkService');

  const [first] = await previewProxies(app);
  process.kill(first, 'SIGKILL');
  await expect.poll(() => isRunning(first)).toBe(false);
  await expect.poll(() => post(`https://${outside}/echo`), 'a proxy that is killed starts again').toBe('rye');
  const [second] = await previewProxies(app);
  await app.crash();
  await expect.poll(() => isRunning(second), 'it does not outlive the app').toBe(false);
  await app.launch(trust);
  await expect.poll(() => previewProxies(app)).toHaveLength(1);
  await app.recto('close', id);
  await expect.poll(() => previewProxies(app)).toEqual([]);
  plain.close();
});

test('it gives way to menus, takes a width, tells the source in Vue and Svelte, and comes back from a hang, a crash and a restart', async ({
  app,
}) => {
  app.sandbox.write('web/src/App.svelte', '');
  const { at } = await serve(`<h1 id="v">Vue</h1><h2 id="s">Svelte</h2><script>
    v.__vueParentComponent = { type: { __file: '/shop/App.vue' } };
    s.__svelte_meta = { loc: { file: 'src/App.svelte', line: 4, column: 2 } };
    console.error('left out');</script>`);
  const id = await app.open('shell');
  await app.command('Preview a port');
  await app.window.getByRole('combobox').fill(at);
  await app.window.keyboard.press('Enter');
  const page = await agreeToPreview(app);
  await app.button('Phone width').click();
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(390);
  await app.button('Tablet width').click();
  await expect.poll(() => page.evaluate(() => Math.abs(innerWidth - 768))).toBeLessThan(2);
  await page.evaluate(() => localStorage.setItem('basket', 'full'));
  await app.button('More for the preview').click();
  await expect.poll(() => viewsOnShow(app)).toEqual([]);
  await app.window.keyboard.press('Escape');
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);

  for (const [key, name] of [
    ['ArrowDown', 'Vue'],
    ['ArrowUp', 'Svelte'],
  ]) {
    await app.window.keyboard.press('Control+Shift+K');
    await pickLayer(app).press(key);
    await app.button(`Pick an element: ${name}`).press('Enter');
    await write(app, `On ${name}`);
  }

  await page.evaluate(
    () =>
      void setTimeout(() => {
        for (;;);
      }),
  );
  await expect(previewOf(app).getByRole('alert')).toContainText('not responding');
  await app.type('echo still $((1 + 1))\n');
  await expect(app.terminal).toContainText('still 2');
  await app.button('Load it again').click();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
  // A view is on show before it has a process, and its process id is 0 until then.
  const loadedProcess = () =>
    app.electron.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0].contentView.children[0];
      return webContents.isLoading() ? 0 : webContents.getOSProcessId();
    });
  await expect.poll(loadedProcess).toBeGreaterThan(0);
  process.kill((await loadedProcess()) || Number.NaN, 'SIGKILL');
  await expect(previewOf(app).getByRole('alert')).toContainText('has crashed');

  await app.quit();
  await app.launch();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
  const again = () => app.electron.windows().find((each) => each.url().includes(at));
  await expect.poll(again).toBeDefined();
  expect(await again().evaluate(() => [document.cookie, localStorage.getItem('basket')])).toEqual(['loaf=rye', 'full']);
  await previewOf(app).getByRole('checkbox', { name: 'Send along' }).uncheck();
  await sendToShell(app);
  const [answer] = await answersOnceThereAre(1, app, id);
  expect(answer).toMatchObject({
    comments: [
      { selector: '#v', file: '/shop/App.vue' },
      { file: 'web/src/App.svelte', line: 4 },
    ],
  });
  expect(answer.errors).toBeUndefined();
});
