import { Folder } from '@shared/ids';
import { ConversationRef } from '@shared/page';
import { splitPlace } from '@shared/places';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { fromHost, toHost } from './translate';

const schema = z.object({
  dirs: z.array(Folder),
  conversation: ConversationRef.optional(),
  fields: z.record(z.string(), z.string()).optional(),
});

test.each([
  ['mill:/srv/a:b', 'mill', '/srv/a:b'],
  ['me@mill:~/app', 'me@mill', '~/app'],
  ['ssh://me@mill:2222:/srv', 'ssh://me@mill:2222', '/srv'],
  ['fe80::1:/srv', 'fe80::1', '/srv'],
  ['/home/me/odd:/name', undefined, '/home/me/odd:/name'],
  ['C:\\work', undefined, 'C:\\work'],
])('%s is on %s', (place, host, path) => {
  expect(splitPlace(place)).toEqual({ host, path });
});

test('whatever a host calls a folder or a conversation is its own', () => {
  const sent = {
    dirs: ['/a', 'other:/a', '//a'],
    conversation: { agent: 'claude', id: 'c', host: 'other' },
    fields: { dir: '/a' },
  };
  expect(fromHost('mill', schema, sent)).toEqual({
    dirs: ['mill:/a', 'mill:/other:/a', 'mill:/a'],
    conversation: { agent: 'claude', id: 'c', host: 'mill' },
    fields: { dir: '/a' },
  });
});

test('a host is told its own folders, and never another machine’s', () => {
  const mill = { name: 'mill', homeFolder: '/home/$&' };
  expect(toHost(mill, schema, { dirs: ['mill:~/a', 'mill:', 'mill:/~'] })).toEqual({
    dirs: ['/home/$&/a', '/home/$&', '/~'],
  });
  for (const dir of ['/a', 'other:/a'])
    expect(() => toHost(mill, schema, { dirs: [dir] })).toThrow('not a folder on mill');
});
