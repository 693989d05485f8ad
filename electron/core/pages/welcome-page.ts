import type { ConversationRef } from '@shared/page';
import text from '../../../resources/welcome.md?raw';
import type { PageStore } from './page-store';

export const WELCOME: ConversationRef = { agent: 'recto', id: 'welcome' };

/** A real page with no agent behind it, so that its draft, comments and answers work as any other's do. */
export async function openWelcomePage(store: PageStore): Promise<ConversationRef> {
  const pages = await store.open(WELCOME);
  if (pages.list().length > 0) return WELCOME;
  await pages.publish({
    bytes: Buffer.from(text),
    format: 'markdown',
    title: 'Welcome',
    warnings: [],
    // A new one after each time that it was moved to the trash.
    requestId: `welcome-${pages.records.all.size}`,
  });
  return WELCOME;
}
