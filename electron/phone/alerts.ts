// Web Push, with keys that Recto makes. The push service sees that an alert went, and not what it says.
import type { InboxItem } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { Alert, AlertChoice, alertRequests } from '@shared/phone-requests';
import { generateVAPIDKeys, sendNotification, WebPushError } from 'web-push';
import type { Handlers } from '../system/link/calls';
import { alertFor } from './alert-text';
import type { PairedPhones } from './paired-phones';

/** Items that come together make one alert, and one that is answered at once makes none. */
const GATHER_MS = 2000;
/** How often it looks whether the user has left the desk, while an item waits to be told of. */
const LOOK_MS = 15_000;
const KEPT_SECONDS = 3600;
const SEND_MS = 20_000;
const TRIES = 4;
/** The push services ask whom to contact, and Apple's refuses a name that is not public. This one reaches nobody. */
const SUBJECT = 'mailto:recto@example.com';

interface Parts {
  paired: PairedPhones;
  isAtDesk(): boolean;
}

/** Tells the phones that have asked for it of each item that waits while the user is away, once. */
export class Alerts {
  private waiting: InboxItem[] = [];
  /** By phone: the keys of the items that it has not been told of. */
  private readonly untold = new Map<string, Set<string>>();
  /** By phone: why its last alerts did not go, and how many in a row. */
  private readonly failures = new Map<string, { why: string; count: number }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {}

  handlersFor(id: string): Handlers<typeof alertRequests> {
    const { paired } = this.parts;
    return {
      'phone.alerts': async () => ({
        publicKey: (await paired.pushKeys(generateVAPIDKeys)).publicKey,
        choice: paired.find(id)?.alerts,
        problem: this.failures.get(id)?.why,
      }),
      'phone.chooseAlerts': ({ choice }) => {
        this.failures.delete(id);
        return paired.chooseAlerts(id, choice);
      },
    };
  }

  /** Every item counts, even one that the window has on show: the user may have left it so. */
  note(inbox: InboxItem[]): void {
    // An agent's next request in a turn has the same key.
    const nameOf = ({ key, kind, text }: InboxItem): string => (kind === 'blocked' ? `${key} ${text}` : key);
    const known = new Set(this.waiting.map(nameOf));
    const arrived = inbox.filter((item) => !known.has(nameOf(item)));
    this.waiting = inbox;
    if (arrived.length === 0) return;
    for (const { id, alerts } of this.parts.paired.all) if (alerts) this.addUntold(id, arrived);
    if (this.untold.size > 0) this.lookIn(GATHER_MS);
  }

  private lookIn(waitMs: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.look();
    }, waitMs).unref();
  }

  private look(): void {
    for (const [id, keys] of [...this.untold]) {
      const items = this.waiting.filter(({ key }) => keys.has(key));
      const choice = this.parts.paired.find(id)?.alerts;
      this.untold.delete(id);
      if (!choice || items.length === 0) continue;
      if (this.parts.isAtDesk()) this.putOff(id, items);
      else
        this.send(id, choice, alertFor(items, this.waiting.length, choice.hasDetails)).catch((error: unknown) =>
          this.noteFailure(id, items, error),
        );
    }
  }

  private addUntold(id: string, items: InboxItem[]): void {
    this.untold.set(id, new Set([...(this.untold.get(id) ?? []), ...items.map(({ key }) => key)]));
  }

  private putOff(id: string, items: InboxItem[]): void {
    this.addUntold(id, items);
    this.lookIn(LOOK_MS);
  }

  private async send(id: string, { subscription }: AlertChoice, alert: Alert): Promise<void> {
    const vapidDetails = { subject: SUBJECT, ...(await this.parts.paired.pushKeys(generateVAPIDKeys)) };
    const options = { vapidDetails, TTL: KEPT_SECONDS, urgency: 'high', timeout: SEND_MS } as const;
    await sendNotification(subscription, JSON.stringify(alert), options);
    this.failures.delete(id);
  }

  private noteFailure(id: string, items: InboxItem[], error: unknown): void {
    const status = error instanceof WebPushError ? error.statusCode : undefined;
    const isGone = status === 404 || status === 410;
    const why = isGone
      ? 'The push service has ended this phone’s subscription. Turn alerts on again.'
      : `The last alert did not go: ${status ? `the push service answered ${status}.` : messageOf(error)}`;
    const count = (this.failures.get(id)?.count ?? 0) + 1;
    this.failures.set(id, { why, count });
    // The user has been told if it cannot be saved.
    if (isGone) this.parts.paired.chooseAlerts(id, undefined).catch(() => {});
    else if (count < TRIES) this.putOff(id, items);
  }
}
