import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { forwardingPath } from '../../electron/system/home/home';
import { PNG } from '../support/desktop';
import { withMcp } from './support/mcp-rig';
import { Rig } from './support/rig';

test('the MCP server answers even if the data folder has moved to a disk that is not there', async () => {
  const rig = await Rig.start();
  const note = forwardingPath(rig.home.root);
  writeFileSync(note, `${rig.home.root}-unplugged`);
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`;
  const { stdout, stderr } = await rig.sandbox.run('webpane', ['mcp'], { input }).finally(() => rmSync(note));
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: {} });
});

describe.each([
  ['in a process of its own', false],
  ['through the tool server', true],
])('%s', (_way, hasToolServer) => {
  test.each([
    ['a short', 'See these'],
    ['a long', 'word '.repeat(6000)],
  ])(
    'large images of %s answer come in several replies, and it is due until the last has gone',
    async (_kind, text) => {
      const { rig, page, mcp, due } = await withMcp(hasToolServer);
      const photos = [1, 2, 3, 4, 5].map((fill) => Buffer.concat([PNG, Buffer.alloc(2_600_000, fill)]));
      const images = [];
      for (const bytes of photos) images.push(await rig.storeImage(page, bytes));
      await rig.answer(page, text, 1, { images });

      const [received, parts] = [[], []];
      let cursor: string | undefined;
      do {
        expect(await due()).toBe(1);
        const reply = await mcp.call('get_answers', { cursor });
        expect(JSON.stringify(reply).length).toBeLessThan(9 * 2 ** 20);
        received.push(...reply.flatMap(({ data }) => data ?? []));
        const texts = reply.flatMap((each) => each.text ?? []);
        parts.push(...texts.filter((each) => !/^(\n\[|Image )/.test(each)));
        cursor = /{"cursor":"([^"]+)"}/.exec(texts.join())?.[1];
      } while (cursor);
      expect(JSON.parse(parts.join(''))).toMatchObject([
        { text, images: images.map((name) => expect.stringContaining(name)) },
      ]);
      expect(received.map((data) => photos.findIndex((each) => each.toString('base64') === data))).toEqual([
        0, 1, 2, 3, 4,
      ]);
      await expect.poll(due).toBe(0);
    },
  );

  test.each([
    ['at once', {}],
    ['waiting', { wait_seconds: 1 }],
  ])('of several calls %s, one gets the answer', async (_kind, args) => {
    const { rig, page, mcp } = await withMcp(hasToolServer);
    await rig.answer(page, 'only once');
    const replies = await Promise.all([1, 2, 3].map(() => mcp.call('get_answers', args)));
    expect(replies.flatMap(([{ text }]) => JSON.parse(text))).toMatchObject([{ text: 'only once' }]);
  });

  test('a call that is waiting holds up no other, and gets the answer when it comes', async () => {
    const { rig, page, mcp } = await withMcp(hasToolServer);
    const waiting = mcp.call('get_answers', { wait_seconds: 100 });
    expect(await mcp.call('get_answers')).toEqual([{ type: 'text', text: '[]' }]);
    await rig.answer(page, 'late');
    expect(JSON.parse((await waiting)[0].text)).toMatchObject([{ text: 'late' }]);
  });

  test('an answer whose reply could not be written stays due', async () => {
    const { rig, page, mcp, due } = await withMcp(hasToolServer);
    await rig.answer(page, 'unheard');
    mcp.stopReading();
    void mcp.call('get_answers');
    await mcp.ended;
    expect(await due()).toBe(1);
  });
});
