import { createHmac, randomUUID } from 'node:crypto';
import type { Channel } from './channel';

const PROOF_MS = 10_000;

function proofOf(secret: string, role: 'client' | 'server', challenge: unknown): string {
  return createHmac('sha256', secret).update(`${role} ${challenge}`).digest('hex');
}

/** Undefined if the channel closes first. Throws if nothing comes in time: slow is not the same as false. */
function nextMessage(channel: Channel): Promise<Record<string, unknown> | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('The other side did not answer.')), PROOF_MS).unref();
    const settle = (message: unknown): void => {
      clearTimeout(timer);
      resolve(message as Record<string, unknown> | undefined);
    };
    channel.onMessage = settle;
    void channel.closed.then(() => settle(undefined));
  });
}

/** Whether the server knows the secret. Nothing else is sent before that, and the secret itself never is. */
export async function checkServer(channel: Channel, secret: string): Promise<boolean> {
  const challenge = randomUUID();
  channel.send({ challenge });
  const reply = await nextMessage(channel);
  if (reply?.proof !== proofOf(secret, 'server', challenge)) return false;
  channel.send({ proof: proofOf(secret, 'client', reply.challenge) });
  return true;
}

/** Calls `accept` once the client has proved itself: at once, since its first call may have come with the proof. */
export function checkClient(channel: Channel, secret: string, accept: () => void): void {
  const challenge = randomUUID();
  channel.onMessage = (first) => {
    channel.send({ proof: proofOf(secret, 'server', (first as { challenge?: unknown }).challenge), challenge });
    channel.onMessage = (second) => {
      if ((second as { proof?: unknown }).proof === proofOf(secret, 'client', challenge)) accept();
      else channel.close();
    };
  };
}
