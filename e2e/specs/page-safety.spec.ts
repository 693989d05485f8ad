import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { catchOpenedLinks, readClipboard, writeClipboard } from '../support/desktop';
import { pageProcess, spareProcess, windowText } from '../support/frames';
import { listenForContact } from '../support/listener';
import { answersOnceThereAre, CACHE_FORM, chip, showPage } from '../support/pages';
import { isRunning } from '../support/processes';
import { expect, test } from '../support/test';

test('a page reaches no listener, file, window or other page', async ({ app, sandbox }) => {
  let contacts = 0;
  const tcp = await listenForContact(() => contacts++);
  const udp = createSocket('udp4').on('message', () => contacts++);
  udp.bind(0, '127.0.0.1');
  await once(udp, 'listening');
  const [at, udpAt] = [tcp.at, `127.0.0.1:${udp.address().port}`];
  // Without this WebRTC would pass over loopback by itself, and prove nothing.
  await app.quit();
  await app.launch('--allow-loopback-in-peer-connection');
  const id = await app.open('shell');
  await showPage(app, id, 'other.md', '# Other');
  const otherUrl = await app.pane.locator('iframe').getAttribute('src');
  const file = `file://${sandbox.write('private.txt', 'secret')}`;
  const logged: string[] = [];
  app.window.on('console', (message) => logged.push(message.text()));
  await showPage(
    app,
    id,
    'reach.html',
    `<link rel=preconnect href="http://${at}"><link rel=prefetch href="http://${at}/p"><link rel=stylesheet href="http://${at}/s">
    <img src="http://${at}/i"><iframe src="http://${at}/f"></iframe>
    <button type=button onclick="attempt()">Try</button><output></output>
    <script>
      const tries = {
        fetch: () => fetch('http://${at}/x', { mode: 'no-cors' }),
        socket: () => new Promise((done) => Object.assign(new WebSocket('ws://${at}'), { onopen: done, onerror: done })).then(({ type }) => type),
        beacon: () => void navigator.sendBeacon('http://${at}/b'),
        file: () => fetch('${file}'),
        other: () => fetch('${otherUrl}', { mode: 'no-cors' }),
        app: () => parent.recto,
        top: () => { top.location = 'http://${at}/top' },
        popup: () => open('http://${at}/w'),
        storage: () => navigator.storage.getDirectory(),
        ours: () => import('/recto/libraries/..%2fmain.js'),
        dialog: () => prompt('?'),
        async peer() {
          const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${udpAt}' }, { urls: 'turn:${at}?transport=tcp', username: 'u', credential: 'c' }] });
          peer.createDataChannel('x');
          const gathered = new Promise((done) => { peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && done() });
          await peer.setLocalDescription();
          await Promise.race([gathered, new Promise((done) => setTimeout(done, 3000))]);
          return peer.iceGatheringState + ' ' + (peer.localDescription.sdp.match(/a=candidate/g)?.length ?? 'no') + ' routes';
        },
      };
      async function attempt() {
        const outcomes = {};
        for (const [name, run] of Object.entries(tries))
          try { outcomes[name] = 'gave ' + await run() } catch (error) { outcomes[name] = error.name + ': ' + error.message }
        document.querySelector('output').textContent = JSON.stringify(outcomes);
      }
    </script>`,
  );
  await app.page.getByRole('button', { name: 'Try' }).click();
  expect(JSON.parse((await app.page.locator('output:not(:empty)').textContent()) ?? '')).toEqual({
    fetch: 'TypeError: Failed to fetch',
    socket: 'gave error',
    beacon: 'gave undefined',
    file: 'TypeError: Failed to fetch',
    other: 'TypeError: Failed to fetch',
    app: expect.stringMatching(/^SecurityError: .*cross-origin frame/),
    top: expect.stringMatching(/^SecurityError: .*permission to navigate/),
    popup: 'gave null',
    storage: expect.stringMatching(/^SecurityError: .*sandboxed/),
    ours: expect.stringMatching(/^TypeError: Failed to fetch/),
    dialog: 'gave null',
    peer: expect.stringMatching(/^gave (gathering|complete) no routes$/),
  });
  await app.page.locator('body').evaluate((_, url) => location.assign(url), `http://${at}/leave`);

  // A wrong address would fail to fetch too. Only Chromium's log says that it was a rule that stopped each.
  const refusedAddresses = [
    `http://${at}/p`,
    `http://${at}/s`,
    `http://${at}/i`,
    `http://${at}/x`,
    `http://${at}/b`,
    `ws://${at}/`,
    file,
    otherUrl,
  ];
  const reasons = [
    ...refusedAddresses.map((url) => `'${url}' violates the following Content Security Policy`),
    `Framing 'http://${at}/' violates the following Content Security Policy directive: "default-src 'none'"`,
    `Framing 'http://${at}/' violates the following Content Security Policy directive: "frame-src recto-page:"`,
    "'allow-popups' permission is not set",
    "'allow-modals' keyword is not set",
  ];
  await expect.poll(() => reasons.filter((reason) => !logged.join().includes(reason))).toEqual([]);

  await chip(app, 'other.md').click();
  await expect(app.page.getByRole('heading', { name: 'Other' })).toBeVisible();
  expect([contacts, app.electron.windows().length]).toEqual([0, 1]);
  tcp.close();
  udp.close();

  // A page with no scripts of its own has the guards too, and may run no script but ours.
  const body = app.page.locator('body');
  await expect(body.evaluate(() => void document.open())).rejects.toThrow('A page cannot replace itself');
  const refusedBy = await body.evaluate(
    (body) =>
      new Promise((resolve) => {
        addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }));
      }),
  );
  expect(refusedBy).toBe('script-src-elem');
  expect(await body.evaluate(() => [document.title, document.compatMode, origin])).toEqual(['', 'CSS1Compat', 'null']);
});

test('a page cannot take the keyboard, send an answer or open a link by itself', async ({ app }) => {
  const opened = await catchOpenedLinks(app);
  const id = await app.open('shell');
  await app.publish(
    id,
    'pushy.html',
    `<form><input name=pick value=forged autofocus><button value=yes>Yes</button></form><a href="https://example.com/">link</a>
    <script>setInterval(() => {
      window.focus(); document.querySelector('input').focus(); document.querySelector('button').click(); document.querySelector('a').click();
      parent.postMessage({ type: 'link', url: 'https://example.com/forged' }, { targetOrigin: '*', includeUserActivation: true });
      parent.postMessage({ type: 'comment', anchor: { quote: 'q', selector: 'a' }, top: 0, bottom: 0 }, '*');
      document.title = 'Tried it all';
    }, 10)</script>`,
  );
  const staged = app.pane.getByRole('region', { name: 'What will be sent' });
  await expect(staged).toContainText(/Button\s*yes\s*pick\s*forged/);
  await app.window.keyboard.type('every key stays here', { delay: 15 });
  await app.shows(id, '$ every key stays here');
  expect([await app.savedAnswers(id), await opened()]).toEqual([[], []]);
  await expect(app.page.locator('title')).toHaveJSProperty('text', 'Tried it all');
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([{ action: 'yes', fields: { pick: 'forged' } }]);
});

test('on a page with scripts even a real click only stages; links open only for http, and only a click copies', async ({
  app,
}) => {
  const opened = await catchOpenedLinks(app);
  await writeClipboard(app, 'mine');
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'scripted.html',
    `<form onsubmit="return this.n.value > 1"><input name=n aria-label=n value=1><button value=go>Go</button></form>
    <a href="file:///etc/passwd">file</a> <a href="mailto:a@example.com">mail</a> <a href="https://example.com/ok">web</a>
    <button type=button onclick="grab()">Grab</button><output></output>
    <textarea aria-label=Result>the old way</textarea><button type=button onclick="previousSibling.select(); document.execCommand('copy')">Copy</button>
    <script>
      addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', 'theirs'); event.preventDefault() }, true);
      async function grab() {
        const { clipboard } = navigator;
        const results = await Promise.allSettled([clipboard.writeText('first'), clipboard.writeText('second'), clipboard.readText()]);
        parent.postMessage({ type: 'copy', key: 'guessed', text: 'forged' }, { targetOrigin: '*', includeUserActivation: true });
        getSelection().selectAllChildren(document.body);
        document.querySelector('output').textContent = [document.execCommand('Copy'), ...results.map((each) => each.reason?.name)];
      }
      document.querySelector('textarea').oninput = () => document.querySelector('[type=button]').click();
    </script>`,
  );
  for (const name of ['file', 'mail', 'web']) await app.page.getByRole('link', { name }).click();
  await expect.poll(opened).toEqual(['https://example.com/ok']);
  await app.page.getByLabel('Result').press('!');
  await expect(app.page.locator('output')).toHaveText('false,NotAllowedError,NotAllowedError,NotAllowedError');
  expect(await readClipboard(app)).toBe('mine');
  const copied = app.pane.getByRole('status', { name: 'Copied' });
  await app.page.getByRole('button', { name: 'Grab' }).click();
  await expect(app.page.locator('output')).toHaveText('false,,NotAllowedError,NotAllowedError');
  await expect(copied).toContainText(/5 characters.*first/);
  expect(await readClipboard(app)).toBe('first');
  await app.page.getByRole('button', { name: 'Copy' }).click();
  await expect(copied).toContainText('the old way');
  expect(await readClipboard(app)).toContain('the old way');

  const staged = app.pane.getByRole('region', { name: 'What will be sent' });
  await app.page.getByRole('button', { name: 'Go' }).click();
  await app.page.getByLabel('n', { exact: true }).fill('2');
  await expect(staged).toContainText(/What will be sent\s*n\s*2/);
  await app.page.getByRole('button', { name: 'Go' }).click();
  await expect(staged).toContainText(/Button\s*go/);
  expect(await app.savedAnswers(id)).toEqual([]);
});

test('a page that spins or crashes leaves the terminal and other pages usable, and can be stopped', async ({ app }) => {
  const id = await app.open('shell');
  await app.publish(id, 'spin.html', '<h1>Spin</h1><script>setTimeout(() => { for (;;); }, 300)</script>');
  await expect(app.pane.getByRole('alert')).toContainText('not responding');
  const spinning = await pageProcess(app);
  await app.type('echo alive $((2 * 2))\n');
  await expect(app.terminal).toContainText('alive 4');
  await app.button('Stop it').click();
  await expect.poll(() => isRunning(spinning)).toBe(false);
  await app.button('Show it without scripts').click();
  await expect(app.page.getByRole('heading', { name: 'Spin' })).toBeVisible();
  await showPage(app, id, 'cache.md', CACHE_FORM);
  await app.page.getByLabel('Why').fill('kept');
  await expect(app.pane).toContainText('draft kept');

  process.kill((await pageProcess(app)) || Number.NaN, 'SIGKILL');
  await expect.poll(() => windowText(app)).toMatch(/alive 4[\s\S]*not responding[\s\S]*draft kept/);
});

test('the next page gets the process that was kept ready, and keeps it to itself', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'first.md', '# First');
  await expect(app.page.getByRole('heading', { name: 'First' })).toBeVisible();
  const spareOtherThan = async (used: number): Promise<number> => {
    await expect.poll(async () => [0, used].includes(await spareProcess(app))).toBe(false);
    return spareProcess(app);
  };
  const spare = await spareOtherThan(await pageProcess(app));

  await showPage(app, id, 'spin.html', '<h1>Spin</h1><script>setTimeout(() => { for (;;); }, 300)</script>');
  await expect.poll(() => pageProcess(app)).toBe(spare);
  await spareOtherThan(spare);
  await app.button('Stop it').click();
  await expect.poll(() => isRunning(spare)).toBe(false);
});

test('titles stay text, and the drop folder follows no link and trusts no stamp', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const title = '../../<img src=x onerror=alert(1)>\x1b]0;owned\x07 $(id)';
  expect(await app.publish(id, 'page.md', 'Text', '--title', title)).toBe('01-img-src-x-onerror-alert-1-0-owned-id');
  await expect(chip(app, '../../<img src=x onerror=alert(1)> ]0;owned $(id)')).toBeVisible();
  expect(await app.recto('pages', id)).not.toMatch(/[\x1b\x07]/);

  const request = (name: string, conversationId: string): object => ({
    version: 1,
    conversationId,
    isOwn: true,
    body: { kind: 'publish', title: name, format: 'text', content: 'eA==' },
  });
  const path = (count: number): string =>
    join(app.sandbox.dropFolder(id), `1700000000000-000${count}-00000000-publish.json`);
  symlinkSync(sandbox.write('linked.json', request('Linked', id)), path(1));
  writeFile(`${path(2)}.tmp`, request('Escaping', '../../elsewhere'));
  writeFile(`${path(3)}.tmp`, request('Stamped', 'someone-elses'));
  for (const count of [2, 3]) renameSync(`${path(count)}.tmp`, path(count));
  await expect.poll(() => app.pageNames(id)).toEqual(['01-img-src-x-onerror-alert-1-0-owned-id', '02-stamped']);
  await expect(app.window.getByRole('alert')).toContainText(['symbolic link', 'not a valid id']);
  expect(readdirSync(sandbox.data('pages', 'shell'))).toEqual([id]);
});
