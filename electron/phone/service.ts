import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { codeOf, messageOf } from '@shared/errors';
import type { PhonesStatus, pairingRequests } from '@shared/pairing';
import type { Hello } from '@shared/phone-link';
import type { PhoneSettings } from '@shared/settings';
import type { Core } from '../core/core';
import type { Home } from '../system/home/home';
import type { Handlers } from '../system/link/calls';
import { coalesce } from '../system/scheduling';
import { Alerts } from './alerts';
import { AppFiles } from './app-files';
import { PhoneCalls } from './calls';
import { PairedPhones } from './paired-phones';
import { Pairings } from './pairings';
import { PhoneServer } from './server';
import type { PhoneSocket } from './socket';
import { serveViewer } from './viewer';

const LISTEN_AGAIN_MS = 2000;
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
  private settings: PhoneSettings | undefined;
  private server: PhoneServer | undefined;
  private problem: string | undefined;
  private retry: NodeJS.Timeout | undefined;

  private constructor(
    private readonly core: Core,
    private readonly options: PhoneOptions,
    private readonly paired: PairedPhones,
  ) {
    this.alerts = new Alerts({ paired, isAtDesk: options.isAtDesk });
    core.events.on('inbox', (inbox) => this.settings?.enabled && this.alerts.note(inbox));
    this.calls = new PhoneCalls(core, this.alerts);
    this.pairings = new Pairings({
      onChange: options.onChange,
      onRefused: (id, why) => this.cutOff(id, why),
    });
  }

  static async open(core: Core, options: PhoneOptions): Promise<PhoneService> {
    const warn = (text: string): void => void core.requests['app.warn']({ text });
    return new PhoneService(core, options, await PairedPhones.open(options.home, warn));
  }

  readonly requests: Handlers<typeof pairingRequests> = {
    'phones.status': () => this.status,
    'phones.cancel': () => this.pairings.cancel(),
    'phones.offer': () => {
      if (!this.server) throw new Error(this.problem ?? 'Turn on answering from a phone first.');
      this.paired.checkRoom();
      this.pairings.offer(this.server.origin);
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
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    this.problem = undefined;
    if (!settings.enabled) this.alerts.forget();
    await this.listenAnew();
  }

  private get status(): PhonesStatus {
    const connected = new Set(this.proven.values());
    const phones = this.paired.all.map(({ id, name, pairedAt, lastUsedAt }) => {
      return { id, name, pairedAt, lastUsedAt, isConnected: connected.has(id) };
    });
    return { origin: this.server?.origin, problem: this.problem, phones, pairing: this.pairings.shown };
  }

  private readonly listenAnew: () => Promise<void> = coalesce(async () => {
    clearTimeout(this.retry);
    this.pairings.cancel();
    await this.server?.close();
    this.server = undefined;
    if (this.settings?.enabled) await this.listen(this.settings);
    this.options.onChange();
  });

  private async listen({ port, origin = `http://localhost:${port}` }: PhoneSettings): Promise<void> {
    try {
      const { files } = this;
      this.server = await PhoneServer.listen({ port, origin: new URL(origin).origin, files, onProven: this.receive });
      this.problem = undefined;
    } catch (error) {
      const problem =
        codeOf(error) === 'EADDRINUSE'
          ? `Another program is using port ${port}. End it, or choose another port in Settings.`
          : messageOf(error);
      if (!this.problem) void this.core.requests['app.warn']({ text: `Phones cannot reach Recto. ${problem}` });
      this.problem = problem;
      this.retry = setTimeout(() => void this.listenAnew(), LISTEN_AGAIN_MS).unref();
    }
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
