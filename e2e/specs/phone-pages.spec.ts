import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import type { FrameLocator } from '@playwright/test';
import { PLAN_MODE, proposing } from '../support/asking';
import { seriousViolations } from '../support/desktop';
import { answersOnceThereAre } from '../support/pages';
import type { Phone } from '../support/phone';
import { expect, test } from '../support/test';

const PHOTO = 'resources/window-icon.png';
const UPRIGHT = { width: 360, height: 740 };
const WITH_KEYBOARD = { width: 360, height: 400 };
const ON_ITS_SIDE = { width: 740, height: 360 };

const plan = (store: string, tries: number) => `# Discount codes at checkout

## Data model

We store codes in ${store}, and count redemptions in the same transaction.

## Abuse

A customer may try ${tries} codes a minute.

## Roll-out

Behind a flag for **staff** first, then everyone on Friday.
`;

const ORDER = `# Order flour

A loaf takes $\\frac{1}{2}$ kg. See [the notes](#notes).

\`\`\`mermaid
graph LR; Mill --> Bakery
\`\`\`

\`\`\`ts
const sacks = order({ flour: 'rye', from: 'the mill by the river', before: 'Friday' });
\`\`\`

| Flour | Mill | Protein | Price | Delivery | Certification |
|---|---|---|---|---|---|
| Rye | Riverside | 9% | 21.50 | Wednesdays | Biodynamic |

<form><label>Name <input name="name" required></label><label><input type="radio" name="flour" value="rye"> Rye</label><input name="sacks" aria-label="Sacks" value="2"><button>Order</button></form>

## Notes

Sacks are heavy.
`;

/** Every way that we know for markup to run or to make a connection. */
const hostile = (far: string) => `<!doctype html><html><head>
<meta http-equiv="refresh" content="0;url=${far}/refresh"><base href="${far}/">
${['preconnect', 'dns-prefetch', 'prefetch', 'prerender', 'modulepreload', 'stylesheet', 'icon'].map((rel) => `<link rel="${rel}" href="${far}/${rel}">`).join('')}
<style>@import "${far}/import"; @font-face { font-family: a; src: url(${far}/font) }
h1 { font-family: a; color: rgb(1, 2, 3); background: \\75rl(${far}/escaped) } p { background: image-set("${far}/set" 1x) }</style>
<script type="speculationrules">{"prefetch":[{"urls":["${far}/rules"]}]}</script><script src="${far}/script"></script>
</head><body background="${far}/body" onload="document.body.append('It ran')"><h1>Hostile</h1>
<script>document.body.append('It ran'); location = '${far}/location'</script>
<iframe src="${far}/frame"></iframe><iframe srcdoc="<link rel=preconnect href=${far}>"></iframe>
<object data="${far}/object"></object><embed src="${far}/embed">
<img src="${far}/img" srcset="${far}/srcset 2x" alt=""><video src="${far}/video" poster="${far}/poster" height="9"></video>
<div><template shadowrootmode="open"><link rel="preconnect" href="${far}"></template></div>
<noscript><p title="</noscript><link rel=preconnect href=${far}>"></p></noscript>
<math><mtext><table><mglyph><style><link rel=preconnect href=${far}></style></mglyph></table></mtext></math>
<svg height="20"><image href="${far}/image"/><use xlink:href="${far}/use#a"/><rect fill="url(${far}/fill#a)"/><filter><feImage href="${far}/filter"/></filter>
<a><set attributeName="href" to="${far}/set"/><text y="15">Drawn</text></a><foreignObject><link rel="preconnect" href="${far}"></foreignObject></svg>
<pre class="mermaid">%%{init: {"securityLevel": "loose", "htmlLabels": true, "themeCSS": "* { background: url(${far}/theme) }"}}%%
graph LR; A["&lt;link rel='preconnect' href='${far}'>&lt;meta http-equiv='refresh' content='0;url=${far}'>&lt;iframe src='${far}'>&lt;/iframe>Mill"] --> Oven
click A "${far}/node"</pre>
<p style="cursor: url(${far}/cursor), auto"><a href="${far}/link" ping="${far}/ping" target="_top">Read on</a></p>
<form action="${far}/form" method="post"><input name="title" value="kept"><button formaction="${far}/button">Go</button></form>`;

function pageOn({ page }: Phone): FrameLocator {
  return page.frameLocator('iframe.sandbox');
}

async function openFromInbox(phone: Phone): Promise<void> {
  await phone.inbox.locator('.inbox-item > button').first().tap();
}

async function writeComment(phone: Phone, words: string): Promise<void> {
  await pageOn(phone).getByRole('button', { name: 'Comment', exact: true }).tap();
  await phone.page.getByRole('textbox', { name: 'Comment' }).fill(words);
  await phone.page.screenshot({ path: test.info().outputPath('comment.png') });
  await phone.button('Pin comment').tap();
}

async function expectGoodLooks(phone: Phone): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await phone.page.emulateMedia({ colorScheme });
    expect(await seriousViolations({ window: phone.page })).toEqual([]);
    await phone.page.screenshot({ path: test.info().outputPath(`${colorScheme}.png`) });
  }
  for (const root of [phone.page.locator('#root'), pageOn(phone).locator('html')])
    expect(await root.evaluate(({ scrollWidth }) => scrollWidth)).toBeLessThanOrEqual(360);
}

test('a plan is commented on by touch, sent back, read as changed, and approved', async ({ app, phone, model }) => {
  const id = await app.open('claude', ...PLAN_MODE.claude);
  await phone.pair();
  model.on('hello', { say: 'Hello.' });
  await app.ask(id, 'hello');
  model.on(
    'plan it',
    ...proposing('claude', model, plan('Redis', 5)),
    ...proposing('claude', model, plan('Postgres, beside the orders', 50)),
  );
  await app.send(id, 'plan it');
  await expect(phone.inbox).toContainText('Discount codes at checkout');
  await openFromInbox(phone);
  const page = pageOn(phone);
  await page.getByText('We store codes').tap();
  await writeComment(phone, 'No new server for this, please.');
  await phone.button('Request changes').tap();

  await expect(page.locator('ins')).toHaveText(['Postgres, beside the orders', '50']);
  expect(model.results.join()).toMatch(/> We store codes in Redis.*\nNo new server/);
  await expect(page.getByRole('article')).toHaveText(
    'You · on revision 1 · this changedNo new server for this, please.',
  );
  await phone.page.getByText('You sent 1 answer').tap();
  await expect(phone.page.getByText('Requested changes')).toBeVisible();
  await phone.button('2 changes').tap();
  await expect(page.locator('.recto-here')).toContainText('5');
  await page.getByText('staff').tap();
  await expect(phone.button('Approve')).toBeEnabled();
  await expectGoodLooks(phone);

  phone.network.cut();
  await expect(phone.button('Approve')).toBeDisabled();
  await writeComment(phone, 'Not on a Friday.');
  phone.network.restore();
  await phone.button('Choose a mode').tap();
  await phone.page.getByRole('menuitem', { name: 'Yes, manually approve edits' }).tap();
  await expect.poll(() => model.results.at(-1)).toMatch(/has approved.*> Behind a flag for staff.*\nNot on a Friday/s);
});

test('a form goes with a photo and a comment, and a reply and a page that came during a cut are shown', async ({
  app,
  phone,
}) => {
  const id = await app.open('shell');
  await phone.pair();
  await app.publish(id, 'order.md', ORDER);
  await openFromInbox(phone);
  const page = pageOn(phone);
  await expect(page.locator('.mermaid svg')).toContainText('Bakery');
  await expect(page.locator('.katex')).toHaveCSS('font-family', /KaTeX_Main/);
  await expect(phone.page.getByRole('note')).toHaveCount(0);
  await expectGoodLooks(phone);

  await page.getByRole('link', { name: 'the notes' }).tap();
  await expect(page.getByText('Sacks are heavy.')).toBeInViewport();
  await page.getByText('Sacks are heavy.').selectText();
  await writeComment(phone, 'How heavy?');
  await page.getByLabel('Name').fill('Ada');
  await page.getByLabel('Rye').tap();
  const [chooser] = await Promise.all([phone.page.waitForEvent('filechooser'), phone.button('Add a photo').tap()]);
  await chooser.setFiles(PHOTO);
  const thumbnail = phone.page.getByRole('img', { name: 'window-icon.png' });
  await expect(thumbnail).not.toHaveJSProperty('naturalWidth', 0);
  await phone.page.screenshot({ path: test.info().outputPath('form.png') });
  const preview = phone.page.getByRole('region', { name: 'What will be sent' });
  await expect(preview.getByText('Ada')).toBeHidden();
  for (const size of [WITH_KEYBOARD, ON_ITS_SIDE]) {
    await page.getByLabel('Name').focus();
    await phone.page.setViewportSize(size);
    const frameHeight = async () => (await phone.page.locator('iframe.sandbox').boundingBox())?.height;
    await expect.poll(frameHeight).toBeGreaterThan(140);
    await expect(page.getByLabel('Name')).toBeInViewport({ ratio: 0.9 });
    await phone.page.screenshot({ path: test.info().outputPath(`form-${size.width}.png`) });
    await preview.locator('summary').tap();
    await expect(preview.getByText('Ada')).toBeVisible();
    await expect(phone.button('Send to agent')).toBeInViewport({ ratio: 1 });
    await preview.locator('summary').tap();
  }
  await phone.page.setViewportSize(UPRIGHT);
  await page.getByRole('button', { name: 'Order' }).tap();
  const [answer] = await answersOnceThereAre(1, app, id);
  expect(answer).toMatchObject({ fields: { name: 'Ada', flour: 'rye' }, comments: [{ quote: 'Sacks are heavy.' }] });
  expect(readFileSync(answer.images[0])).toEqual(readFileSync(PHOTO));

  await app.webpane(id, ['report'], JSON.stringify({ replies: [{ comment: answer.comments[0].id, text: '25 kg.' }] }));
  await expect(page.getByRole('article')).toContainText('25 kg.');
  phone.network.cut();
  await expect(phone.trouble).toBeVisible();
  await app.publish(
    id,
    'price.diff',
    '--- a/price.ts\n+++ b/price.ts\n@@ -1 +1 @@\n-const rye = 20;\n+const rye = 21;\n',
  );
  phone.network.restore();
  await phone.button(/price/).tap();
  await page.getByText('21').tap();
  await writeComment(phone, 'Dear.');
  await phone.button('Send to agent').tap();
  expect((await answersOnceThereAre(2, app, id))[1].comments).toMatchObject([{ file: 'price.ts', line: 1 }]);
});

test('Back closes a dialog, and a permission is named with no network and denied above the keyboard', async ({
  app,
  phone,
  model,
}) => {
  model.on('make it', { shell: 'touch made.txt' });
  const id = await app.open('claude');
  await phone.pair();
  await phone.hasKeptApp();
  const dialog = phone.page.getByRole('dialog');
  await phone.button('Alerts').tap();
  await dialog.waitFor();
  await phone.page.goBack();
  await expect(dialog).toBeHidden();
  await expect(phone.inbox).toBeVisible();
  await phone.button('Alerts').tap();
  await dialog.press('Escape');
  await expect.poll(() => phone.page.evaluate(() => history.state.depth)).toBe(0);

  await app.send(id, 'make it');
  await expect(phone.button('Allow')).toBeEnabled();
  phone.network.cut();
  await expect(phone.trouble).toBeVisible();
  await phone.page.reload();
  await expect(phone.inbox.getByRole('region', { name: 'Permission' })).toContainText('touch made.txt');
  await expect(phone.button('Allow')).toHaveCount(0);
  phone.network.restore();
  await expect(phone.button('Allow')).toBeEnabled();

  await openFromInbox(phone);
  await phone.button('Timeline').waitFor();
  const reason = phone.page.getByRole('textbox', { name: 'Reason' });
  await reason.tap();
  await phone.page.setViewportSize(WITH_KEYBOARD);
  await reason.pressSequentially('Not yet');
  for (const control of [reason, phone.button('Deny')]) await expect(control).toBeInViewport({ ratio: 0.95 });
  await expect(phone.button('Send')).toBeHidden();
  await phone.page.screenshot({ path: test.info().outputPath('reason.png') });
  await phone.button('Deny').tap();
  await expect.poll(() => model.results.join()).toContain('Not yet');
});

test('a hostile page runs nothing and connects to nothing, and its form and link still work', async ({
  app,
  phone,
}) => {
  let connections = 0;
  const listener = createServer((socket) => {
    connections++;
    socket.destroy();
  }).unref();
  await new Promise<void>((resolve) => listener.listen(0, '127.0.0.1', resolve));
  const address = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const id = await app.open('shell');
  // Behind another tab, so that only the phone shows the page.
  await app.open('shell');
  await phone.pair();
  await app.publish(id, 'hostile.html', hostile(`https://${address}`));
  await openFromInbox(phone);
  const page = pageOn(phone);
  await expect(phone.page.getByRole('note')).toContainText('scripts do not run on a phone');
  await expect(page.getByRole('heading')).toHaveCSS('color', 'rgb(1, 2, 3)');
  await expect(page.locator('.mermaid svg')).toContainText('Oven');
  await page.getByRole('link', { name: 'Read on' }).hover();
  await page.getByRole('button', { name: 'Go' }).tap();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([{ fields: { title: 'kept' } }]);
  await expect(page.locator('body')).not.toContainText('It ran');
  // Nothing here could see a name being looked up.
  await expect(page.locator('link, base, iframe, object, embed, template, [ping], [action], [src]')).toHaveCount(0);
  expect(connections).toBe(0);

  const [opened] = await Promise.all([
    phone.context.waitForEvent('page'),
    page.getByRole('link', { name: 'Read on' }).tap(),
  ]);
  await expect.poll(() => connections).toBeGreaterThan(0);
  await opened.close();
  await expect(page.getByRole('heading')).toHaveText('Hostile');
  listener.close();
  // The browser reports these while the sanitiser reads the page, in a document that runs and loads nothing.
  expect(phone.faults.splice(0).filter((fault) => !/base URI|inline event handler/.test(fault))).toEqual([]);
});
