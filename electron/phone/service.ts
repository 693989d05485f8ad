import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { PairedPhone, pairingRequests } from '@shared/pairing';
import type { Hello } from '@shared/phone-link';
import type { PhoneSettings } from '@shared/settings';
import type { Core } from '../core/core';
import type { Home } from '../system/home/home';
import type { Handlers } from '../system/link/calls';
import { Alerts } from './alerts';
import { AppFiles } from './app-files';
import { PhoneCalls } from './calls';
import { Listener } from './listener';
import { PairedPhones } from './paired-phones';
import { Pairings } from './pairings';
import type { PhoneSocket } from './socket';
import { serveViewer } from './viewer';

const REMOVED = 'This phone has been removed in Recto’s settings.';

export interface PhoneOptions {
  home: Home;
  /** What `phones.status` gives has changed. */
  onChange(): void;
  /** While the user is, phones get no alerts. */
  isAtDesk(): boolean;
}

/** Joins the server, the pairings and the paired phones. */
export class PhoneService {
  private readonly run = randomUUID();
  private readonly files = new AppFiles();
  private readonly alerts: Alerts;
  private readonly calls: PhoneCalls;
  private readonly pairings: Pairings;
  /** The connections that have proved a key, each with its phone's id. */
  private readonly proven = new Map<PhoneSocket, string>();
  private readonly admitted = new WeakSet<PhoneSocket>();
  private readonly listener: Listener;

  private constructor(
    private readonly core: Core,
    private readonly options: PhoneOptions,
    private readonly paired: PairedPhones,
    warn: (text: string) => void,
  ) {
    const [{ onChange }, { loginEnvironment }] = [options, core];
    this.listener = new Listener({ files: this.files, onProven: this.receive, loginEnvironment, warn, onChange });
    this.alerts = new Alerts({ paired, isAtDesk: options.isAtDesk });
    core.events.on('state', ({ inbox, settings }) => this.alerts.note(settings.phone.enabled ? inbox : []));
    this.calls = new PhoneCalls(core, this.alerts);
    this.pairings = new Pairings({ onChange, onRefused: (id, why) => this.cutOff(id, why) });
  }

  static async open(core: Core, options: PhoneOptions): Promise<PhoneService> {
    const warn = (text: string): void => void core.requests['app.warn']({ text });
    return new PhoneService(core, options, await PairedPhones.open(options.home, warn), warn);
  }

  readonly requests: Handlers<typeof pairingRequests> = {
    'phones.status': async () => ({
      ...(await this.listener.status()),
      phones: this.phones,
      pairing: this.pairings.shown,
    }),
    'phones.cancel': () => this.pairings.cancel(),
    'phones.offer': () => {
      const { origin } = this.listener;
      if (!origin) throw new Error('Recto is not listening for phones. Turn on “Answer from a phone” in Settings.');
      this.paired.checkRoom();
      this.pairings.offer(origin);
    },
    'phones.confirm': async ({ digits }) => {
      const id = await this.pairings.confirm(digits, (candidate) => this.paired.add(candidate));
      for (const socket of this.socketsOf(id)) await this.admit(socket, id);
    },
    'phones.remove': async ({ id }) => {
      const removal = this.paired.remove(id);
      this.cutOff(id, REMOVED);
      this.options.onChange();
      await removal;
    },
  };

  async follow(settings: PhoneSettings): Promise<void> {
    if (JSON.stringify(settings) === JSON.stringify(this.listener.settings)) return;
    this.pairings.cancel();
    await this.listener.follow(settings);
  }

  private get phones(): PairedPhone[] {
    const connected = new Set(this.proven.values());
    return this.paired.all.map(({ id, name, pairedAt, lastUsedAt }) => {
      return { id, name, pairedAt, lastUsedAt, isConnected: connected.has(id) };
    });
  }

  /** `id` is that of the key which the connection has proved that it holds. */
  private readonly receive = async (socket: PhoneSocket, id: string, { pairing }: Hello): Promise<void> => {
    this.proven.set(socket, id);
    void socket.closed.then(() => {
      this.proven.delete(socket);
      if (this.admitted.has(socket)) this.noteUse(id);
    });
    if (this.paired.find(id)) return this.admit(socket, id);
    const outcome = this.pairings.present(id, pairing);
    if ('digits' in outcome) socket.send({ type: 'digits', digits: outcome.digits });
    else socket.refuse(outcome.why);
  };

  private async admit(socket: PhoneSocket, id: string): Promise<void> {
    const script = await this.files.script();
    if (!this.paired.find(id) || !socket.isOpen || this.admitted.has(socket)) return;
    this.admitted.add(socket);
    socket.trust();
    const welcome = { run: this.run, script, computer: hostname() };
    this.noteUse(id);
    await serveViewer(this.core, socket, welcome, (call) => this.calls.carryOut(id, call));
  }

  private noteUse(id: string): void {
    this.paired.noteUse(id);
    this.options.onChange();
  }

  private socketsOf(id: string): PhoneSocket[] {
    return [...this.proven].flatMap(([socket, each]) => (each === id ? socket : []));
  }

  private cutOff(id: string, why: string): void {
    for (const socket of this.socketsOf(id)) socket.refuse(why);
  }
}
