import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import type { Host } from './host';
import type { InputOf, LinkName, OutputOf } from './wire';

/** The most that a slow host holds up what the others have said. */
const GRACE_MS = 500;
/** How long a late answer waits to be asked for again. */
const LATE_MS = 5000;

export interface Gathered<Value> {
  host: Host;
  value?: Value;
  problem?: string;
}

/** Puts one question to several hosts. An answer that comes late is kept for the next asking, which `onLate` brings about. */
export class Gatherer {
  private readonly late = new Map<string, Promise<Gathered<unknown>>>();

  ask<Name extends LinkName>(
    hosts: Host[],
    name: Name,
    input: InputOf<Name>,
    onLate?: () => void,
  ): Promise<Gathered<OutputOf<Name>>[]> {
    const askOne = async (host: Host): Promise<Gathered<unknown>> => {
      const key = JSON.stringify([host.name, name, input]);
      const earlier = this.late.get(key);
      const answer = earlier ?? Gatherer.answerOf(host, name, input);
      const inTime = await Promise.race([answer, delay(GRACE_MS, undefined, { ref: false })]);
      if (inTime) this.late.delete(key);
      else if (onLate && !earlier) {
        this.late.set(key, answer);
        void answer.then(() => {
          setTimeout(() => this.late.get(key) === answer && this.late.delete(key), LATE_MS).unref();
          onLate();
        });
      }
      return inTime ?? { host, problem: `${host.name} has not answered yet.` };
    };
    return Promise.all(hosts.map(askOne)) as Promise<Gathered<OutputOf<Name>>[]>;
  }

  /** Waits as long as the host takes, and never rejects. */
  static answerOf<Name extends LinkName>(
    host: Host,
    name: Name,
    input: InputOf<Name>,
  ): Promise<Gathered<OutputOf<Name>>> {
    return host.call(name, input).then(
      (value) => ({ host, value }),
      (error: unknown) => {
        const text = messageOf(error);
        return { host, problem: text.startsWith(host.name) ? text : `${host.name}: ${text}` };
      },
    );
  }
}
