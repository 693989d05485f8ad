import { randomInt } from 'node:crypto';
import { LIMITS } from '@shared/limits';
import type { Pairing } from '@shared/pairing';
import { CODE_FRAGMENT, type Hello } from '@shared/phone-link';

/** No two of them look alike. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const NO_CODE = 'That code has been used, or has run out. Choose “Pair a phone” in Recto’s settings for a new one.';

function randomText(length: number, from: string): string {
  return Array.from({ length }, () => from[randomInt(from.length)]).join('');
}

/** As it may be typed: in either case, with or without its hyphen. */
function bare(code: string): string {
  return code
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, '');
}

interface Listeners {
  onChange(): void;
  /** The phone that gave the code will not be paired. */
  onRefused(id: string, why: string): void;
}

/** One pairing at a time: a code for one use, and then digits that the user matches in the window. */
export class Pairings {
  shown: Pairing | undefined;
  private wrongTries = 0;
  /** The id of the phone that gave the code, until the user has decided. */
  private candidate: string | undefined;
  /** By the wall clock, which goes on while the computer sleeps. A timer does not. */
  private until = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly listeners: Listeners) {}

  offer(origin: string): void {
    this.cancel();
    const code = `${randomText(4, ALPHABET)}-${randomText(4, ALPHABET)}`;
    this.wrongTries = 0;
    this.startClock();
    const until = new Date(this.until).toISOString();
    this.show({ step: 'offered', code, address: `${origin}/${CODE_FRAGMENT}${code}`, until });
  }

  /** For a phone that is not paired. One that has lost its connection since it gave the code is given its digits again. */
  present(id: string, given: Hello['pairing']): { digits: string } | { why?: string } {
    this.endIfOver();
    if (this.shown?.step === 'matching' && id === this.candidate) return { digits: this.shown.digits };
    if (!given) return {};
    if (this.shown?.step !== 'offered') return { why: NO_CODE };
    if (bare(given.code) !== bare(this.shown.code)) {
      if (++this.wrongTries >= LIMITS.pairingTries) this.end(`A wrong code was tried ${LIMITS.pairingTries} times.`);
      return { why: 'That is not the code that Recto shows.' };
    }
    const digits = randomText(6, '0123456789');
    this.candidate = id;
    this.startClock();
    this.show({ step: 'matching', name: given.name, digits });
    return { digits };
  }

  /** Gives the phone's id, once `store` has kept it. */
  async confirm(digits: string, store: (phone: { id: string; name: string }) => Promise<void>): Promise<string> {
    this.endIfOver();
    const { shown, candidate: id } = this;
    if (shown?.step !== 'matching' || shown.digits !== digits || !id)
      throw new Error('That pairing has ended, and nothing was paired.');
    await store({ id, name: shown.name });
    if (this.shown !== shown) return id;
    clearTimeout(this.timer);
    this.candidate = undefined;
    this.show({ step: 'paired', name: shown.name });
    return id;
  }

  cancel(): void {
    this.end('The pairing was cancelled.');
    this.show(undefined);
  }

  private startClock(): void {
    clearTimeout(this.timer);
    this.until = Date.now() + LIMITS.pairingMs;
    this.timer = setTimeout(() => this.runOut(), LIMITS.pairingMs).unref();
  }

  private endIfOver(): void {
    if (Date.now() >= this.until) this.runOut();
  }

  private runOut(): void {
    this.end(this.candidate ? 'The digits were not confirmed in time.' : 'The code has run out.');
  }

  private end(why: string): void {
    if (this.shown?.step !== 'offered' && this.shown?.step !== 'matching') return;
    clearTimeout(this.timer);
    if (this.candidate) this.listeners.onRefused(this.candidate, why);
    this.candidate = undefined;
    this.show({ step: 'ended', why });
  }

  private show(pairing: Pairing | undefined): void {
    if (pairing === this.shown) return;
    this.shown = pairing;
    this.listeners.onChange();
  }
}
