import { randomBytes } from 'node:crypto';
import { readdir, readFile, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../system/files/atomic-file';

// Notices wait here as `<conversation id>.<number>-<random>.notice` until the agent's hook or plugin takes them.

const NUMBER_DIGITS = 13;

export async function leaveNotice(folder: string, conversationId: string, text: string): Promise<void> {
  const last = (await waitingNotices(folder, conversationId)).at(-1) ?? '';
  const number = Number(/\.(\d+)-\w+\.notice$/.exec(last)?.[1] ?? 0) + 1;
  const name = `${conversationId}.${String(number).padStart(NUMBER_DIGITS, '0')}-${randomBytes(3).toString('hex')}.notice`;
  return writeAtomically(join(folder, name), text, { durable: false });
}

export async function waitingNotices(folder: string, conversationId: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name.startsWith(`${conversationId}.`) && name.endsWith('.notice'))
    .sort()
    .map((name) => join(folder, name));
}

/** Removes and returns a conversation's notices. Of two takers, only one gets each. */
export async function takeNotices(folder: string, conversationId: string): Promise<string[]> {
  const texts = new Set<string>();
  for (const path of await waitingNotices(folder, conversationId)) {
    try {
      const text = await readFile(path, 'utf8');
      await unlink(path);
      texts.add(text);
    } catch {
      // The other taker got this one.
    }
  }
  return [...texts];
}
