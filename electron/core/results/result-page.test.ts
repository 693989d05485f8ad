import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderPage } from '../../formats/render';
import { Home } from '../../system/home/home';
import { ConversationFiles } from '../pages/conversation-files';
import { publishResult } from './result-page';

test.each([52, 5000])('a reply nested %i deep is all on its page, and its tags stay text', async (depth) => {
  const home = new Home(mkdtempSync(join(tmpdir(), 'results-')));
  const text = `${'- '.repeat(depth)}<script>core</script>\n\nThe end`;
  const { conversation, name } = await publishResult(
    home,
    { id: 'a1', title: 'Bake', options: { agent: 'claude' } },
    { outcome: 'ok', text, conversationId: null, denied: [], metrics: { durationMs: 1 } },
  );
  const page = await renderPage(readFileSync(new ConversationFiles(home, conversation).page(`${name}.md`)), 'markdown');
  expect(page).toMatchObject({ title: 'Run: Bake', hasScripts: false });
  expect(page.html).toMatch(/&lt;script&gt;core.*The end/s);
});
