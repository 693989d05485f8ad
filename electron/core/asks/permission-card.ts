import type { AskDetails, Detail } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import type { Ask } from '../../agents/ask';
import { digestOf } from '../pages/page-records';
import { showEdits } from './edit-details';

export interface PermissionCard extends AskDetails {
  isTooLong: boolean;
  /** Why it must not be allowed as things are. */
  obstacle?: string;
}

export function isTooLong(details: Detail[] = []): boolean {
  return details.reduce((sum, { text }) => sum + text.length, 0) > LIMITS.permissionCharacters;
}

/** What an ask's card shows at this moment. */
export async function cardOf(ask: Ask): Promise<PermissionCard> {
  const edits = ask.edits?.length ? await showEdits(ask.edits) : undefined;
  const heading = edits?.heading ?? ask.heading;
  const details = [...(edits?.details ?? []), ...(ask.details ?? [])];
  const digest = digestOf(Buffer.from(JSON.stringify([heading, details, edits?.unseen])));
  if (!isTooLong(details)) return { heading, details, digest, isTooLong: false, obstacle: edits?.obstacle };
  const text = `This is over ${LIMITS.permissionCharacters.toLocaleString('en')} characters, too long to show here.`;
  return { heading, details: [{ text, style: 'words' }], digest, isTooLong: true };
}
