// The phone app's own link, with no browser around it, over a network that the test controls.
import { setTimeout as delay } from 'node:timers/promises';
import type { AppState } from '@shared/app-state';
import { phoneRequests } from '@shared/contract';
import { LINK_PATH } from '@shared/phone-link';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { makeKey, proofOf } from '../../../renderer/phone/link/key';
import { PhoneLink } from '../../../renderer/phone/link/link';
import { freePort, Relay } from '../../support/relay';
import type { Rig } from './rig';
import { Viewer } from './viewer';

export const ORIGIN = 'https://recto.example';
export const HEADERS = { host: 'recto.example', origin: ORIGIN };

/** Gives the port. */
export async function servePhonesOf(rig: Rig): Promise<number> {
  const port = await freePort();
  await rig.call('settings.change', { phone: { enabled: true, port, origin: ORIGIN } });
  await vi.waitFor(async () => expect((await rig.call('phones.status')).origin).toBe(ORIGIN), 60_000);
  return port;
}

export async function offeredCode(rig: Rig): Promise<string> {
  await rig.call('phones.offer');
  return (await rig.call('phones.status')).pairing.code;
}

export class TestPhone {
  state: AppState | undefined;
  /** The one that it signs for. */
  origin = ORIGIN;
  readonly link: PhoneLink;
  readonly viewer = new Viewer({
    call: (name, input) => (phoneRequests[name].phone === 'reads' ? this.read(name, input) : this.act(name, input)),
    state: async () => this.state,
  });

  private constructor(
    readonly network: Relay,
    key: CryptoKeyPair,
  ) {
    this.link = new PhoneLink({
      open: () =>
        new WebSocket(`ws://127.0.0.1:${network.port}${LINK_PATH}`, { headers: HEADERS }).on('error', () => {}),
      prove: (challenge) => proofOf(key, this.origin, challenge),
      onState: (state) => (this.state = state),
      onStatus() {},
      onWelcome() {},
      onEvent() {},
    });
  }

  /** Neither paired nor connected. */
  static async at(port: number, atEnd = onTestFinished): Promise<TestPhone> {
    const phone = new TestPhone(await Relay.to(port), await makeKey());
    atEnd(() => {
      phone.link.close();
      phone.network.close();
    });
    return phone;
  }

  static async pairedWith(rig: Rig, port?: number, atEnd = onTestFinished): Promise<TestPhone> {
    const phone = await TestPhone.at(port ?? (await servePhonesOf(rig)), atEnd);
    await rig.call('phones.confirm', await phone.gives(await offeredCode(rig)));
    await phone.is('connected');
    return phone;
  }

  /** Gives the status that comes of it. */
  async gives(code: string) {
    this.link.pair({ code, name: 'Android' });
    return this.is('matching', 'unpaired');
  }

  /** Not by `expect.poll`, which a concurrent test cannot use. */
  async is(...states: string[]) {
    await vi.waitFor(() => expect(states).toContain(this.link.status.is), { timeout: 60_000, interval: 10 });
    return this.link.status;
  }

  /** What is on its way at that moment is lost, and the network is back at once. */
  async dropsIn(waitMs: number): Promise<void> {
    await delay(waitMs);
    this.network.cut();
    this.network.restore();
  }

  async read(name: string, input?: unknown) {
    return outcomeOf(await this.link.read(name, input));
  }

  async act(name: string, input?: unknown) {
    return outcomeOf(await this.link.act(name, input));
  }
}

function outcomeOf({ value, error }) {
  if (error !== undefined) throw new Error(error);
  return value;
}
