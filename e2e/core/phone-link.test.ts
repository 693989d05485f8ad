import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/random';
import { freePort } from '../support/relay';
import { TestPhone } from './support/phone';
import { Rig } from './support/rig';

test('a message arrives once wherever the link drops, and the phone’s state is the core’s again', async () => {
  const rig = await Rig.start();
  const agent = await rig.open('opencode');
  rig.enterConversation(agent, 'ses_a', 'working');
  await rig.reaches(agent.id, { state: 'working' });
  const phone = await TestPhone.pairedWith(rig);
  const random = seededRandom(Number(process.env.SOAK_SEED ?? 1));
  phone.network.delayMs = 10;
  const taken = [];
  for (let round = 0; round < 15; round++) {
    await phone.is('connected');
    const text = `Message ${round}`;
    const sending = phone.act('composer.queue', { id: agent.id, draft: { text, images: [] } }).then(
      () => taken.push(text),
      (error) => expect(error.message).toMatch(/nothing was done|cannot be reached/),
    );
    await Promise.all([sending, phone.dropsIn(random() * 30)]);
  }
  const queued = ({ tabs }) => tabs[0].queue.map(({ opening }) => opening);
  expect(taken.length).toBeGreaterThan(5);
  expect(queued(await rig.state())).toEqual(taken);
  await expect.poll(() => queued(phone.state)).toEqual(taken);

  await phone.is('connected');
  phone.network.stall();
  const inDoubt = phone.act('inbox.dismiss', { key: 'a' });
  const reading = phone.read('pages.list', { agent: 'opencode', id: 'ses_a' });
  await rig.kill();
  phone.network.restore();
  await rig.start();
  await expect(inDoubt).rejects.toThrow('restarted before it replied');
  expect(await reading).toEqual([]);
});

/** It does what Tailscale's own source says of `status --json` and of `serve` without `--bg`. */
const TAILSCALE = `cd "$HOME"
[ "$1" = status ] && exec cat status.json
echo "$@" > serving
trap 'rm serving; exit' TERM
echo 'Serve is not enabled on your tailnet. To enable, visit: https://login.tailscale.com/f/serve?node=a' >&2
while :; do sleep 0.05; done`;

test('Tailscale serves for as long as it is wanted, under its own name, and its words are shown', async () => {
  const rig = await Rig.start();
  const { sandbox } = rig;
  const [serving, port] = [join(sandbox.home, 'serving'), await freePort()];
  const status = (BackendState) =>
    sandbox.write(
      join(sandbox.home, 'status.json'),
      JSON.stringify({ BackendState, Self: { DNSName: 'mill.tail1.ts.net.' } }),
    );
  const turn = (enabled) => rig.call('settings.change', { phone: { enabled, port, usesTailscale: true } });
  sandbox.script('tailscale', TAILSCALE);
  status('NeedsLogin');
  await turn(true);
  await expect.poll(() => rig.messages()).toEqual([expect.stringContaining('"NeedsLogin"')]);
  await turn(false);
  await expect.poll(() => rig.call('phones.status')).toEqual({ phones: [], tailscale: { words: '' } });

  status('Running');
  const served = {
    origin: `https://mill.tail1.ts.net:${port}`,
    tailscale: { words: expect.stringContaining('To enable') },
  };
  for (const end of [() => turn(false), () => rig.kill()]) {
    await turn(true);
    await expect.poll(() => rig.call('phones.status')).toMatchObject(served);
    expect(sandbox.read(serving)).toBe(`serve --https=${port} http://127.0.0.1:${port}\n`);
    await end();
    await expect.poll(() => existsSync(serving)).toBe(false);
  }
});
