import { formatBytes, LIMITS } from '@shared/limits';

const SENT_MESSAGES_KEPT = 100;
/** Sent messages are stored with every change to any tab, so their size is limited as well as their number. */
const SENT_CHARACTERS_KEPT = 256 * 1024;

export function checkMessageSize(text: string): void {
  const bytes = Buffer.byteLength(text);
  if (bytes <= LIMITS.messageBytes) return;
  throw new Error(
    `The message is ${formatBytes(bytes)}, over the limit of ${formatBytes(LIMITS.messageBytes)}. Attach it as a file, or give its path.`,
  );
}

/** What Up recalls in the message box, the latest last. */
export function withSentMessage(sent: string[], text: string): string[] {
  if (!text.trim() || text.length > SENT_CHARACTERS_KEPT) return sent;
  const kept = [...sent.filter((each) => each !== text), text].slice(-SENT_MESSAGES_KEPT);
  while (kept.reduce((sum, each) => sum + each.length, 0) > SENT_CHARACTERS_KEPT) kept.shift();
  return kept;
}
