import { startPushService } from '../support/push-service';
import { expect, test } from '../support/test';

test('an alert comes only when the user is away, names no command, and a tap opens its item', async ({
  app,
  phone,
  model,
  sandbox,
}) => {
  const service = await startPushService(sandbox);
  await app.electron.evaluate(({ powerMonitor }, ca) => {
    process.getBuiltinModule('node:https').globalAgent.options.ca = ca;
    Object.assign(globalThis, { desk: 'active', looks: 0 });
    powerMonitor.getSystemIdleState = () => {
      globalThis.looks++;
      return globalThis.desk;
    };
  }, service.certificate);
  // The browser's own would go to its maker's service.
  await phone.context.addInitScript((subscription) => {
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
      localStorage.subscribedWith = applicationServerKey;
      return { toJSON: () => subscription };
    };
  }, service.subscription);
  await phone.context.grantPermissions(['notifications']);
  model.on('make it', { shell: 'touch secret.txt' }, { shell: 'touch second.txt' }, { say: 'All baked.' });
  const id = await app.open('claude');
  await phone.pair();
  await phone.hasKeptApp();
  await phone.button('Alerts').tap();
  const [isOn, hasDetails] = ['Alert this phone', 'Say which task'].map((name) =>
    phone.page.getByRole('checkbox', { name }),
  );
  await isOn.tap();
  await expect(hasDetails).not.toBeChecked();
  await phone.button('Done').tap();

  await app.send(id, 'make it');
  await expect.poll(() => app.electron.evaluate(() => globalThis.looks)).toBeGreaterThan(0);
  expect(service.heard).toEqual([]);
  await app.electron.evaluate(() => (globalThis.desk = 'locked'));
  await expect.poll(() => service.heard).toHaveLength(1);
  const [{ text, signer }] = service.heard;
  expect(JSON.parse(text)).toMatchObject({ title: 'Recto', body: 'An agent needs you', count: 1 });
  expect(text).not.toMatch(/touch|secret/);
  expect(signer).toBe(await phone.page.evaluate(() => localStorage.subscribedWith));

  await phone.button('Tasks').tap();
  const [worker] = phone.context.serviceWorkers();
  const shown = await worker.evaluate(async (data) => {
    // A look at the notifications while one is being shown has Chromium drop it.
    await new Promise((waitUntil) => self.dispatchEvent(Object.assign(new PushEvent('push', { data }), { waitUntil })));
    return (await self.registration.getNotifications()).map(({ body }) => body);
  }, text);
  expect(shown).toEqual(['An agent needs you']);
  await worker.evaluate(async () => {
    const [notification] = await self.registration.getNotifications();
    // Only a real tap may bring a window to the front.
    WindowClient.prototype.focus = async () => {};
    self.dispatchEvent(new NotificationEvent('notificationclick', { notification }));
  });
  await expect(phone.page.getByRole('region', { name: 'Permission' })).toContainText('touch secret.txt');

  await phone.page.goto(`${phone.origin}/?again`);
  await phone.button('Alerts').tap();
  await hasDetails.tap();
  await expect(hasDetails).toBeChecked();
  await phone.button('Done').tap();
  service.status = 410;
  await phone.button('Allow').tap();
  await expect.poll(() => service.heard.at(-1).text).toContain('touch second.txt');
  await expect.poll(() => sandbox.read(sandbox.data('phones.json'))).not.toContain('endpoint');
  await phone.button('Alerts').tap();
  await expect(phone.page.getByRole('alert')).toContainText('Turn alerts on again');
  await expect(isOn).not.toBeChecked();
  await phone.button('Done').tap();

  // Its tab is in front at the desk, where nobody is.
  await phone.button('Allow').tap();
  await expect(phone.inbox).toContainText('All baked.');
});
