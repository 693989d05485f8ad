// What only a phone asks.
import { z } from 'zod';
import { phoneActs, phoneReads, request } from './calls';
import { OpenedPage } from './page';
import { comparison, nothing } from './request-parts';

/** A browser's push subscription, and whether its alerts may say what an agent wants. */
export const AlertChoice = z.object({
  subscription: z.object({
    endpoint: z.url({ protocol: /^https$/ }).max(2048),
    keys: z.object({ p256dh: z.string().max(200), auth: z.string().max(100) }),
  }),
  hasDetails: z.boolean(),
});
export type AlertChoice = z.infer<typeof AlertChoice>;

/** What a push message holds. `key` is its inbox item's, and `count` how many items wait. */
export interface Alert {
  title: string;
  body: string;
  key: string;
  count: number;
}

export const phonePageRequests = {
  /** A revision for the phone to sanitise, and our `head` to put before it, whose scripts `scriptSources` admits. */
  'phone.page': request(
    comparison.omit({ mayBeFirstScreen: true }),
    OpenedPage.pick({ changes: true, hasScripts: true }).extend({
      head: z.string(),
      scriptSources: z.string(),
      untrustedHtml: z.string(),
      hasDiagram: z.boolean(),
    }),
    phoneReads,
  ),
};

export const alertRequests = {
  /** `publicKey` is the one to subscribe with. */
  'phone.alerts': request(
    nothing,
    z.object({ publicKey: z.string(), choice: AlertChoice.optional(), problem: z.string().optional() }),
    phoneReads,
  ),
  /** With no choice they are turned off. */
  'phone.chooseAlerts': request(z.object({ choice: AlertChoice.optional() }), nothing, phoneActs),
};
