// The phone's connection to Recto. It tries for ever, and asks again what a cut left unanswered.
import { decode, encode } from '@msgpack/msgpack';
import type { AppState } from '@shared/app-state';
import type { EventName } from '@shared/events';
import { type Call, HEARTBEAT_MS, type Hello, type Outcome, type ToPhone, type Welcome } from '@shared/phone-link';
import { applyPatch } from 'fast-json-patch';
import { IN_DOUBT, UNREACHABLE } from '../../base/reachable';

/** With no word for this long after it has asked something, the phone says that the computer cannot be reached. */
const SILENT_MS = 4000;
/** It then starts afresh. The wait grows each time, since a large reply over a slow network is silence too. */
const GIVE_UP_MS = 12_000;
const RETRY_MS = { first: 200, longest: 5000 };

export type LinkStatus =
  | { is: 'connecting' | 'connected' | 'unreachable' }
  | { is: 'unpaired'; why?: string }
  | { is: 'matching'; digits: string };

export interface LinkParts {
  open(): WebSocket;
  prove(challenge: string): Promise<Omit<Hello, 'pairing'>>;
  onStatus(status: LinkStatus): void;
  onWelcome(welcome: Welcome): void;
  onState(state: AppState): void;
  onEvent(name: EventName, payload: unknown): void;
}

/** An act that has been sent to this run of Recto. */
export interface SentAct {
  call: Call;
  run: string;
}

interface Pending {
  call: Call;
  /** Only of an act: the run of Recto that it was sent to. */
  run?: string;
  settle(outcome: Outcome): void;
}

export class PhoneLink {
  status: LinkStatus = { is: 'connecting' };
  private socket: WebSocket | undefined;
  /** Absent until this connection has been welcomed. */
  private run: string | undefined;
  private state: object = {};
  private pairing: Hello['pairing'];
  private readonly pending = new Map<string, Pending>();
  /** Recto's clock is at least this far ahead of `performance.now()`. */
  private clockAhead = Number.NEGATIVE_INFINITY;
  private failures = 0;
  private silences = 0;
  private timers: Partial<Record<'retry' | 'heartbeat' | 'silence', ReturnType<typeof setTimeout>>> = {};

  constructor(private readonly parts: LinkParts) {}

  /** Drops the connection that there is, and makes a new one now. */
  connect(): void {
    this.close();
    if (this.status.is === 'connected') this.setStatus({ is: 'connecting' });
    const socket = this.parts.open();
    this.socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => this.receive(decode(data) as ToPhone);
    socket.onclose = () => this.retry();
    this.expectWord();
  }

  pair(pairing: NonNullable<Hello['pairing']>): void {
    this.pairing = pairing;
    this.setStatus({ is: 'connecting' });
    this.connect();
  }

  close(): void {
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
    [this.socket, this.run, this.timers] = [undefined, undefined, {}];
  }

  /** Waits for the connection. */
  read(name: string, input: unknown): Promise<Outcome> {
    return this.ask({ key: crypto.randomUUID(), name, input, madeAt: 0 }, undefined);
  }

  /** Goes now or never. `ageMs` is how long ago the user asked for it. */
  async act(name: string, input: unknown, ageMs = 0, onSending?: (act: SentAct) => void): Promise<Outcome> {
    if (!this.run || this.status.is !== 'connected') return { error: UNREACHABLE };
    const madeAt = performance.now() + this.clockAhead - ageMs;
    const act = { call: { key: crypto.randomUUID(), name, input, madeAt }, run: this.run };
    onSending?.(act);
    return this.outcomeOf(act);
  }

  /** Also for one that was sent before the app was last closed. It waits for the connection. */
  async outcomeOf({ call, run }: SentAct): Promise<Outcome> {
    return this.run && this.run !== run ? { error: IN_DOUBT } : this.ask(call, run);
  }

  private ask(call: Call, run: string | undefined): Promise<Outcome> {
    return new Promise((settle) => {
      this.pending.set(call.key, { call, run, settle });
      if (!this.run) return;
      this.send({ call });
      // The reply itself may take long, and this one comes at once.
      if (!this.timers.silence) this.beat();
    });
  }

  private send(message: object): void {
    this.socket?.send(encode(message, { ignoreUndefined: true }));
  }

  private beat(): void {
    this.send({});
    this.expectWord();
  }

  private expectWord(): void {
    const unsent = this.socket?.bufferedAmount ?? 0;
    this.timers.silence ??= setTimeout(() => {
      this.timers.silence = undefined;
      const isUploading = (this.socket?.bufferedAmount ?? 0) < unsent;
      if (isUploading) return this.expectWord();
      this.setStatus({ is: 'unreachable' });
      this.timers.silence = setTimeout(() => this.giveUp(), GIVE_UP_MS * (1 + this.silences));
    }, SILENT_MS);
  }

  private giveUp(): void {
    if (this.run) this.silences++;
    this.retry();
  }

  private retry(): void {
    this.close();
    this.setStatus({ is: 'unreachable' });
    const waitMs = Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** this.failures++);
    this.timers.retry = setTimeout(() => this.connect(), waitMs);
  }

  private receive(message: ToPhone): void {
    clearTimeout(this.timers.silence);
    this.timers.silence = undefined;
    if (message.type === 'welcome') this.clockAhead = Number.NEGATIVE_INFINITY;
    if ('now' in message) this.clockAhead = Math.max(this.clockAhead, message.now - performance.now());
    if (message.type === 'challenge') void this.greet(message.challenge);
    else if (message.type === 'refused') this.giveIn(message.why);
    else if (message.type === 'digits') this.showDigits(message.digits);
    else if (message.type === 'welcome') this.resume(message);
    else if (message.type === 'event') this.parts.onEvent(message.name, message.payload);
    else if (message.type === 'reply') this.settle(message.key, message.outcome);
    else if (message.type === 'state') {
      this.state = applyPatch(this.state, message.patch, false, false).newDocument;
      this.parts.onState(this.state as AppState);
    }
    // Not before the state, or a card from before the cut could be answered.
    if (this.run && 'tabs' in this.state) this.setStatus({ is: 'connected' });
  }

  private async greet(challenge: string): Promise<void> {
    const { socket } = this;
    this.expectWord();
    const proof = await this.parts.prove(challenge);
    if (socket !== this.socket) return;
    this.send({ ...proof, pairing: this.pairing });
    this.timers.heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
  }

  private giveIn(why: string | undefined): void {
    this.close();
    this.pairing = undefined;
    for (const key of this.pending.keys()) this.settle(key, { error: why ?? 'This phone is not paired.' });
    this.setStatus({ is: 'unpaired', why });
  }

  private showDigits(digits: string): void {
    this.pairing = undefined;
    this.setStatus({ is: 'matching', digits });
  }

  private resume(welcome: Welcome): void {
    [this.run, this.state, this.pairing, this.failures] = [welcome.run, {}, undefined, 0];
    this.parts.onWelcome(welcome);
    for (const [key, { call, run = welcome.run }] of this.pending)
      if (run === welcome.run) this.send({ call });
      else this.settle(key, { error: IN_DOUBT });
    this.expectWord();
  }

  private settle(key: string, outcome: Outcome): void {
    this.pending.get(key)?.settle(outcome);
    this.pending.delete(key);
    if (this.pending.size === 0) this.silences = 0;
  }

  private setStatus(status: LinkStatus): void {
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    this.parts.onStatus(status);
  }
}
