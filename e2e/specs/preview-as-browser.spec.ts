import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import { _electron, type Page } from '@playwright/test';
import type { App } from '../support/app';
import { catchOpenedLinks, readClipboard, seriousViolations } from '../support/desktop';
import { agreeToPreview, viewsOnShow } from '../support/dev-app';
import { OUTSIDE, secureOutside } from '../support/outside-site';
import { electronFlags, electronPath } from '../support/sandbox';
import { expect, test } from '../support/test';
import { serveWebApp, tourWebApp } from '../support/web-app';

const PLAIN_BROWSER = `const { app, BrowserWindow } = require('electron');
  app.on('login', (event, contents, request, asked, signIn) => { event.preventDefault(); signIn('baker', 'rye') });
  app.whenReady().then(() => new BrowserWindow().loadURL('about:blank'));`;

async function signIn(app: App): Promise<void> {
  const dialog = app.window.getByRole('alertdialog', { name: /asks you to sign in/ });
  await dialog.getByLabel('Name').fill('baker');
  await dialog.getByLabel('Password').fill('rye');
  await app.window.screenshot({ path: test.info().outputPath('sign-in.png') });
  await dialog.getByLabel('Password').press('Enter');
}

test('an app sees the same in plain Chromium, in a preview and in a host’s preview, over http and https', async ({
  app,
  sandbox,
  startHost,
}) => {
  const host = await startHost();
  host.introduce(sandbox);
  const addresses = [
    `http://localhost:${await serveWebApp(createServer())}/`,
    `https://localhost:${await serveWebApp(secureOutside(sandbox).make())}/`,
  ];
  const browser = await _electron.launch({
    executablePath: electronPath,
    args: [...electronFlags, '--ignore-certificate-errors', sandbox.write('browser.cjs', PLAIN_BROWSER)],
    env: sandbox.env,
  });
  const expected = [];
  try {
    const tab = await browser.firstWindow();
    for (const address of addresses) {
      await tab.goto(address);
      expected.push(await tourWebApp(tab, async () => {}));
    }
  } finally {
    await browser.close();
  }
  for (const seen of expected) {
    expect(Object.keys(seen).filter((name) => seen[name] === 'failed')).toEqual(['cut', 'notShared']);
    expect(seen).toMatchObject({ socket: 'ping', events: 'fresh', popUp: ['/', 'hello'], afterForm: '/shop/home' });
  }

  for (const place of ['here', 'on a host']) {
    const id = await (place === 'here' ? app.open('shell') : app.openIn(host.project, 'shell'));
    let page: Page;
    for (const [at, address] of addresses.entries()) {
      await app.send(id, `webpane preview ${address}`);
      if (page) await app.button('Open preview').click();
      page ??= await agreeToPreview(app);
      expect.soft(await tourWebApp(page, () => signIn(app)), `${address} ${place}`).toEqual(expected[at]);
    }
  }

  const onHost = app.electron.windows().findLast((each) => each.url().startsWith(addresses[1]));
  // A page that is cut off while it loads is rightly loaded again.
  await onHost.waitForLoadState();
  await onHost.evaluate(() => Object.assign(window, { halfTyped: 'rye' }) && undefined);
  host.relay.cut();
  await expect(app.window.locator('.preview-stage')).toContainText('mill is not reachable');
  await expect.poll(() => viewsOnShow(app)).toEqual([]);
  host.relay.restore();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
  expect(await onHost.evaluate(() => window.halfTyped), 'the page outlasts a cut link').toBe('rye');
});

test('an app signs in through another site, asks, copies and downloads, each with the user’s say, and stays signed in', async ({
  recto: app,
  sandbox,
}) => {
  const listen = async (server: Server, host: string) => {
    await once(server.listen(0, host).unref(), 'listening');
    return `${host}:${server.address().port}`;
  };
  const { make, trust } = secureOutside(sandbox);
  const posted: string[] = [];
  const provide = async (...[request, response]: Parameters<RequestListener>) => {
    if (request.url !== '/favicon.ico') posted.push(await text(request));
    response.setHeader('content-type', 'text/html');
    response.end(
      `<a href="http://${own}/back">Allow</a><script>console.error('of the provider'); opener?.postMessage(' paid', '*')</script>`,
    );
  };
  const provider = await listen(
    make((request, response) => void provide(request, response)),
    OUTSIDE,
  );
  const serve: RequestListener = ({ url, headers }, response) => {
    if (url === '/login') response.writeHead(307, { location: `https://${provider}/authorize` });
    else if (url === '/account') response.writeHead(302, { location: `https://${provider}/account` });
    else if (url === '/back') response.writeHead(302, { location: '/', 'set-cookie': 'user=baker; HttpOnly' });
    else if (url === '/bill') response.setHeader('content-disposition', 'attachment; filename=bill.csv');
    else response.setHeader('content-type', 'text/html');
    response.end(`<h1>${headers.cookie ?? 'Nobody'}</h1><output></output>
      <form method=post action=/login><button name=state value=7>Log in</button></form>
      <button onclick="alert('Careful'); document.querySelector('output').append(confirm('Delete it?'), confirm('And this?'))">Delete</button>
      <button onclick="navigator.clipboard.writeText('a link')">Share</button>
      <button onclick="const tab = open('https://${provider}/pay', 'pay', 'width=300');
        onmessage = ({ data }) => { document.querySelector('output').append(data); tab.close() }">Pay</button>
      <a href=/account>Account</a> <a href=/bill target=_blank>Bill</a> <a href=/ target=_blank>Tab</a> <a href="https://${provider}/help" target=_blank>Help</a>`);
  };
  const own = await listen(createServer(serve), '127.0.0.1');
  await app.launch(trust);
  const opened = await catchOpenedLinks(app);
  await app.webpane(await app.open('shell'), ['preview', own]);
  const page = await agreeToPreview(app);
  // With no listener, Playwright would dismiss them.
  page.on('dialog', () => {});
  const press = (name: string) => page.getByText(name, { exact: true }).click({ noWaitAfter: true });
  const preview = app.window.getByRole('region', { name: 'Preview', exact: true });
  const picture = (name: string) => app.window.screenshot({ path: test.info().outputPath(`${name}.png`) });

  await expect(page.getByText('Nobody')).toBeVisible();
  expect(await page.evaluate(() => open('/') === null)).toBe(true);
  await expect(preview).toContainText('a pop-up without a click');
  await page.evaluate(() => location.assign('/bill'));
  await expect(preview).toContainText('download bill.csv without a click');

  await press('Help');
  await expect.poll(opened).toEqual([`https://${provider}/help`]);
  for (const name of ['Pay', 'Account', 'Log in']) {
    await press(name);
    await app.button('Stay here').click();
    await expect(app.button(/Stay here|Close the pop-up/)).toHaveCount(0);
  }
  await press('Log in');
  await expect(app.button('Go there')).toBeEnabled();
  await picture('other-site');
  expect([posted, await seriousViolations(app)]).toEqual([[], []]);
  await app.button('Go there').click();
  await expect(preview).toContainText(`You are on ${provider}`);
  await expect(app.button('Comment on an element or region')).toBeDisabled();
  await press('Allow');
  await expect(page.getByText('user=baker')).toBeVisible();
  await expect(app.button('Back to the app')).toBeHidden();
  expect(posted).toEqual(['state=7']);
  await expect(app.button(/errors?$/)).toHaveCount(0);

  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].contentView.children[0].webContents.focus(),
  );
  const deleting = press('Delete');
  for (const [words, button] of [
    ['Careful', 'OK'],
    ['Delete it?', 'OK'],
    ['And this?', 'Cancel'],
  ]) {
    const dialog = preview.getByRole('alertdialog').filter({ hasText: words });
    await expect(dialog.getByRole('button', { name: 'OK' })).toBeFocused();
    await picture('dialog');
    await dialog.getByRole('button', { name: button }).click();
  }
  await deleting;
  await expect(page.locator('output')).toHaveText('truefalse');

  await press('Pay');
  await expect(page.locator('output')).toHaveText('truefalse paid');
  await press('Share');
  await expect.poll(() => readClipboard(app)).toBe('a link');

  const bill = `${sandbox.root}/bill.csv`;
  await app.electron.evaluate(({ BrowserWindow }, path) => {
    const { session } = BrowserWindow.getAllWindows()[0].contentView.children[0].webContents;
    // In place of the system's dialog.
    session.once('will-download', (_event, item) => item.setSavePath(path));
  }, bill);
  await press('Bill');
  await expect(() => expect(sandbox.read(bill)).toContain('user=baker')).toPass();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
  await page.getByText('Tab').click({ button: 'middle' });
  await expect(preview).toContainText(`A pop-up from ${own}`);
  await picture('pop-up');
  await app.button('Close the pop-up').click();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);

  await app.quit();
  await app.launch(trust);
  const again = () => app.electron.windows().find((each) => each.url().includes(own));
  await expect.poll(again).toBeDefined();
  await expect(again().getByText('user=baker')).toBeVisible();
  expect(await again().evaluate(() => document.cookie), 'it is still hidden from scripts').toBe('');

  await again().evaluate(() => void setTimeout(close));
  await expect(app.window.getByRole('heading', { name: 'The page has closed itself' })).toBeVisible();
  await app.button('Load it again').click();
  await expect.poll(() => viewsOnShow(app)).toHaveLength(1);
});

test('reloading a page that came from a form asks first, and then sends the form again', async ({ app }) => {
  const posted: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      if (request.method === 'POST') posted.push(body);
      response.setHeader('content-type', 'text/html');
      response.end(
        `<h1>${posted.length} orders</h1><form method=post action=/order><button name=loaves value=2>Order</button></form>`,
      );
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  await app.webpane(await app.open('shell'), ['preview', String(server.address().port)]);
  const page = await agreeToPreview(app);
  await page.getByRole('button').click();
  await expect(page.getByRole('heading')).toHaveText('1 orders');
  for (const name of ['Cancel', 'OK']) {
    await app.button('Reload').click();
    await app.button(name).click();
    await expect(app.window.getByRole('alertdialog')).toBeHidden();
  }
  await expect(page.getByRole('heading')).toHaveText('2 orders');
  expect(posted).toEqual(['loaves=2', 'loaves=2']);
});
