import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PNG } from '../../../e2e/support/desktop';
import { HistoryRig, noTabs } from '../../../e2e/support/history-rig';
import { renderPage } from '../../formats/render';
import { PageStore } from '../pages/page-store';

const conversation = { agent: 'claude', id: 'one' };

function say(rig: HistoryRig, content: string, uuid = 'a', parentUuid: string | null = null, ms = 0): void {
  const timestamp = new Date(1.7e12 + ms).toISOString();
  rig.append('.claude/projects/-shop/one.jsonl', { type: 'user', uuid, parentUuid, timestamp, message: { content } });
}

async function exported(rig: HistoryRig, format: 'markdown' | 'html'): Promise<string> {
  await rig.history.export(conversation, join(rig.root, 'out'), format);
  return readFileSync(join(rig.root, 'out'), 'utf8');
}

test('an answer reads as words with its image, between the revisions of its page', async () => {
  const rig = await HistoryRig.open();
  say(rig, 'plan it');
  const store = new PageStore(rig.home, { renderer: { render: renderPage }, warn: vi.fn(), trash: vi.fn() });
  onTestFinished(() => store.release(conversation));
  const pages = await store.open(conversation);
  const publish = (text, replace?) =>
    pages.publish({
      bytes: Buffer.from(text),
      format: 'markdown',
      title: 'Plan',
      warnings: [],
      requestId: text,
      replace,
    });
  const name = await publish('Use Redis');
  await pages.files.images.store('a.png', PNG, undefined);
  const fields = { 'Which database?': 'SQLite', 'Which database? (other)': '', 'Why? (other)': 'Small' };
  const content = { action: 'request-changes', fields, text: '', comments: [], images: ['a.png'] };
  await pages.answer(name, { key: 'k', sentAt: 0, revision: 1, content });
  await publish('## Now\n\nUse **plain** <b>files</b>', name);

  for (const format of ['markdown', 'html'] as const)
    expect(await exported(rig, format)).toMatch(
      /Use Redis.*Requested changes\nWhich database\? SQLite\nWhy\? Small.*data:image\/png;base64,iVBOR.*revision 2.*plain/s,
    );
  const [{ snippet, match }] = await rig.search('plain');
  expect([snippet, snippet.slice(match.start, match.end)]).toEqual(['Plan Now Use plain files', 'plain']);
});

test('an export marks every turn that a rewind took back', async () => {
  const rig = await HistoryRig.open();
  say(rig, 'rye');
  say(rig, 'spelt', 'b', 'a', 1);
  say(rig, 'millet', 'c', 'b', 2);
  say(rig, 'oats', 'd', 'a', 3);
  expect((await exported(rig, 'markdown')).match(/User[^*]*/g)?.map((heading) => heading.includes('rewound'))).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test('a deletion names the tab that stops it, and is listed by title until it is undone', async () => {
  const rig = await HistoryRig.open();
  say(rig, 'bake rye');
  const { history } = rig;
  const tabs = async () => [{ id: 't', agent: 'claude', conversationId: 'one', title: 'Baking' }];
  await expect(history.delete(conversation, tabs)).rejects.toThrow('in a tab, “Baking”');
  await history.delete(conversation, noTabs);
  expect(await history.archives.deleted()).toMatchObject([{ ...conversation, title: 'bake rye' }]);
  await history.archives.undelete(conversation);
  expect([await history.archives.deleted(), await rig.list()]).toMatchObject([[], [{ title: 'bake rye' }]]);
});
