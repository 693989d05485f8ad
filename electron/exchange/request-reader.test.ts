import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Home } from '../system/home/home';
import { Exchange } from './exchange';
import { prepareExchange } from './exchange-folders';
import { RequestReader } from './request-reader';

const valid = { version: 1, isOwn: true, body: { kind: 'publish', format: 'text', content: 'aGk=', warnings: [] } };

const mangled = fc.oneof(
  fc.uint8Array(),
  fc.json(),
  fc.nat(JSON.stringify(valid).length - 1).map((length) => JSON.stringify(valid).slice(0, length)),
  fc
    .constantFrom('../x', '/etc', '-rf', '', 'a/b')
    .map((conversationId) => JSON.stringify({ ...valid, conversationId })),
  fc.jsonValue().map((format) => JSON.stringify({ ...valid, body: { ...valid.body, format } })),
);

test('among any mangled requests, each good one is taken once and in order, and each bad one is answered and removed', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.option(mangled, { nil: undefined, freq: 2 }), { maxLength: 8 }), async (contents) => {
      const root = mkdtempSync(join(tmpdir(), 'exchange-'));
      const exchange = new Exchange(new Home(root), 'tab', join(root, 'drop', 'tab'));
      await prepareExchange(exchange);
      const ids = contents.map((_, at) => `${Date.now()}-000${at}-0000abcd`);
      for (const [at, content] of contents.entries())
        writeFileSync(join(exchange.dropFolder, `${ids[at]}-publish.json`), content ?? JSON.stringify(valid));
      const [taken, rescued] = [[], []];
      const reader = new RequestReader(exchange, {
        begin: async (request) => ({ effect: Promise.resolve(void taken.push(request)) }),
        rescue: async (request) => void rescued.push(request),
      });
      await reader.drain();
      reader.dispose();

      expect(taken).toEqual(
        ids.filter((_, at) => contents[at] === undefined).map((id) => ({ ...valid, id, isOwn: false })),
      );
      expect(readdirSync(exchange.replies)).toEqual(
        ids.filter((_, at) => contents[at] !== undefined).map((id) => `${id}.json`),
      );
      expect(rescued.filter(Boolean)).toEqual([]);
      expect(readdirSync(exchange.dropFolder)).toEqual([]);
    }),
    { seed: 4, numRuns: 60 },
  );
});
