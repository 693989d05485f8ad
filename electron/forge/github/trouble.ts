// Tells trouble with every request to GitHub from the refusal of one.
import { Refusal } from '@shared/errors';
import type { Finished } from '../../system/processes/programs';
import { ForgeTrouble } from '../forge';
import { CONNECTION_FAILED, type Reply } from '../reply';

const EXIT_SIGNED_OUT = 4;

function signedOut(server: string): ForgeTrouble {
  const command = server === 'github.com' ? 'gh auth login' : `gh auth login --hostname ${server}`;
  return new ForgeTrouble('signed-out', `gh is not signed in to ${server}. Run "${command}" in a terminal.`);
}

export function troubleWithNoReply(server: string, { code, stderr, ending }: Finished): Refusal {
  const words = stderr.trim().split('\n')[0] || `gh ${ending}`;
  if (code === EXIT_SIGNED_OUT) return signedOut(server);
  if (/^unknown (command|flag)/m.test(stderr))
    return new ForgeTrouble(
      'old',
      `Your gh is too old for Recto. Update it from https://cli.github.com. It said: ${words}`,
    );
  if (CONNECTION_FAILED.test(stderr))
    return new ForgeTrouble('offline', `${server} cannot be reached. Check your connection. gh said: ${words}`);
  return new Refusal(`gh failed: ${words}`);
}

export function troubleInReply(
  server: string,
  { status, headers, message = '', isCut }: Reply,
): ForgeTrouble | undefined {
  if (status === 401) return signedOut(server);
  if (status === 429 || /rate limit|submitted too quickly/i.test(message)) {
    const words = `Your account has reached its rate limit at ${server}. Wait for it to lift.`;
    return new ForgeTrouble('rate-limited', words, retryTimeOf(headers));
  }
  if (status >= 500)
    return new ForgeTrouble('offline', `${server} is having trouble (HTTP ${status}). Try again in a few minutes.`);
  if (isCut) return new ForgeTrouble('offline', `The connection to ${server} broke. Check your connection.`);
  return undefined;
}

/** GitHub names a delay for too many requests at once, and a time for too many in an hour. With neither it asks for a minute. */
function retryTimeOf(headers: Reply['headers']): number {
  const delay = Number(headers.get('retry-after'));
  const reset = headers.get('x-ratelimit-remaining') === '0' && Number(headers.get('x-ratelimit-reset'));
  return !delay && reset ? reset * 1000 : Date.now() + (delay || 60) * 1000;
}
