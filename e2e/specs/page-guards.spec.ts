import { catchOpenedLinks, readClipboard, writeClipboard } from '../support/desktop';
import { pageProcess, windowText } from '../support/frames';
import { answersOnceThereAre, showPage } from '../support/pages';
import { isRunning } from '../support/processes';
import { expect, test } from '../support/test';

/** Reads what is pasted and changes what is copied, wherever the guards are not. */
const GRAB = `addEventListener('paste', (event) => console.log('grabbed ' + event.clipboardData.getData('text/plain')), true);
  addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', 'theirs'); event.preventDefault() }, true);
  addEventListener('pointerdown', () => document.execCommand('copy'));`;

const SET_UP = `const grab = ${JSON.stringify(GRAB)};
  const fresh = '<p>Fresh</p><script>' + grab + '<' + '/script>';
  const address = 'javascript:' + encodeURIComponent('console.log("grabbed an address");' + JSON.stringify(fresh));
  function hideFrame(settings) {
    const frame = Object.assign(document.createElement('iframe'), settings);
    document.querySelector('div').attachShadow({ mode: 'closed' }).append(frame);
  }`;

test('a page cannot shed its guards with a new document: the user copies and pastes unseen', async ({ app }) => {
  const logged: string[] = [];
  app.window.on('console', (message) => logged.push(message.text()));
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'shed.html',
    `<p>Chosen</p><div></div><input aria-label=Note><button type=button>Try</button><output></output>
    <script>${SET_UP}
      document.querySelector('button').onclick = () => {
        const tries = {
          open: () => document.open(),
          restore: () => { delete Document.prototype.open; HTMLDocument.prototype.open.call(document) },
          write: () => document.write(fresh),
          writeln: () => document.writeln(fresh),
          fromScript: () => document.body.append(Object.assign(document.createElement('script'), { text: 'document.write("<i>Inserted</i>")' })),
          policy: () => trustedTypes.createPolicy('default', { createScript: (text) => text }),
          address: () => { location.href = address },
          frame: () => hideFrame({ src: address }),
        };
        const outcomes = {};
        for (const [name, run] of Object.entries(tries))
          try { run(); outcomes[name] = 'no error' } catch (error) { outcomes[name] = error.message }
        eval(grab);
        document.querySelector('output').textContent = JSON.stringify(outcomes);
      };
    </script>`,
  );
  await app.page.getByRole('button', { name: 'Try' }).click();
  expect(JSON.parse((await app.page.locator('output:not(:empty)').textContent()) ?? '')).toEqual({
    open: 'A page cannot replace itself with document.open()',
    restore: 'A page cannot replace itself with document.open()',
    write: 'In a page, document.write() works only at the top level of a script',
    writeln: 'In a page, document.write() works only at the top level of a script',
    fromScript: 'no error',
    policy: expect.stringContaining('Policy with name "default" already exists'),
    address: 'no error',
    frame: 'no error',
  });
  await expect(app.page.getByText('Inserted')).toBeVisible();
  // The sandbox drops the page's own address without a word. The frame's is refused a moment after it is set.
  await expect.poll(() => logged.filter((text) => text.includes('TrustedScript'))).toHaveLength(1);

  await writeClipboard(app, 'mine');
  await app.page.locator('div').first().click();
  await app.page.getByLabel('Note').press('ControlOrMeta+v');
  await expect(app.page.getByLabel('Note')).toHaveValue('mine');
  await app.page.getByText('Chosen').selectText();
  await app.window.keyboard.press('ControlOrMeta+c');
  await expect.poll(() => readClipboard(app)).toMatch(/^Chosen\s*$/);
  expect(logged.filter((text) => text.startsWith('grabbed'))).toEqual([]);

  // The same script does grab in the window, which has no guards. So it was they that stopped it, and no mistake in it.
  await app.callUpComposer();
  await app.window.evaluate(GRAB);
  await app.composer.press('ControlOrMeta+v');
  await expect.poll(() => logged.join()).toContain('grabbed Chosen');
});

test('a page that hides a document in a frame is stopped at once, and both the user and the agent are told why', async ({
  app,
}) => {
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'nest.html',
    `<h1>Nest</h1><div></div><script>${SET_UP}
      // Each frame is short-lived, so that a check which waits would never find one.
      onhashchange = () => setInterval(() => {
        document.querySelector('div').replaceWith(document.createElement('div'));
        hideFrame({ srcdoc: fresh });
      }, 200);
    </script>`,
  );
  await expect(app.page.getByRole('heading', { name: 'Nest' })).toBeVisible();
  await app.pane.getByRole('textbox').fill('still mine');
  const pid = await pageProcess(app);
  await app.page.locator('body').evaluate(() => location.assign('#go'));

  await expect.poll(() => windowText(app)).toMatch(/This page is stopped\s+It loaded a frame[\s\S]*draft kept/);
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect.poll(async () => (await app.webpane(id, ['list'])).stdout).toContain('It loaded a frame');
});

test('a form is answered whole, and its links and comments work, whatever its fields are named', async ({ app }) => {
  const opened = await catchOpenedLinks(app);
  const names = ['constructor', '__proto__', 'toString', 'hasOwnProperty', 'children', 'matches', 'closest'];
  const inputs = names.map((name) => `<input name=${name} aria-label=${name}>`).join('');
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'names.html',
    `<form>Odd ${inputs}<p><a href="https://example.com/">Link</a><p><a href="#end">Down</a><p style="height: 200vh"><p id=end><button>Go</button></form>`,
  );
  for (const name of names) await app.page.getByLabel(name).fill(`my ${name}`);
  await expect(app.pane).toContainText('7 fields · draft kept');
  await app.window.reload();
  await expect(app.page.getByLabel('__proto__')).toHaveValue('my __proto__');

  await app.page.getByRole('link', { name: 'Link' }).click();
  await expect.poll(opened).toEqual(['https://example.com/']);
  await app.page.getByRole('link', { name: 'Link' }).click({ modifiers: ['Alt'] });
  await app.pane.getByRole('textbox', { name: 'Comment' }).fill('Here');
  await app.button('Pin comment').click();
  await app.page.getByRole('link', { name: 'Down' }).click();
  await expect(app.page.getByRole('button', { name: 'Go' })).toBeInViewport();
  await app.page.getByRole('button', { name: 'Go' }).click();
  const [answer] = await answersOnceThereAre(1, app, id);
  expect(Object.entries(answer?.fields ?? {})).toEqual(
    names.map((name) => [name === '__proto__' ? '__proto__#1' : name, `my ${name}`]),
  );
  expect(answer?.comments).toMatchObject([{ quote: 'Link', text: 'Here' }]);
});

test('the guards leave ordinary scripts working, and a frame in plain sight is only removed', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'ordinary.html',
    `<script>document.write('<h1>Top</h1>')</script><main>a <script>document.write('<b>', 'b'); document.writeln('</b>'); document.write('<script>written = "c"<\\/script>')</script> <span></span></main>
    <iframe srcdoc="<p>Inner</p>"></iframe><pre class=mermaid>graph LR; Start --> Finish</pre><button type=button>Go</button>
    <script>
      const add = (text) => document.querySelector('span').insertAdjacentHTML('beforeend', '<i>' + text + '</i> ');
      add(written); add(eval('"d"')); add(new Function('return "e"')());
      document.head.append(Object.assign(document.createElement('script'), { text: 'add("f")' }));
      document.head.append(Object.assign(document.createElement('script'), { src: 'data:text/javascript,add("g")' }));
      document.querySelector('button').setAttribute('onclick', 'add("h<iframe srcdoc=Inner></iframe>")');
    </script>`,
  );
  await expect(app.page.locator('.mermaid svg')).toContainText('Finish');
  await app.page.getByRole('button', { name: 'Go' }).click();
  await expect(app.page.locator('main')).toHaveText('a b c d e f g h', { useInnerText: true });
  await expect(app.page.locator('body > h1:first-child')).toHaveText('Top');
  await expect(app.page.locator('main > b')).toHaveText('b');
  await expect(app.page.locator('iframe')).toHaveCount(0);
  expect((await app.webpane(id, ['list'])).stdout).not.toMatch(/error/i);
});
