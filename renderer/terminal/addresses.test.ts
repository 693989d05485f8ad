import { Terminal } from '@xterm/headless';
import { expect, test } from 'vitest';
import { ADDRESS, brokenAddressesAt } from './addresses';

test.each([
  ['https://example.org/Bread_(food)', 'https://example.org/Bread_(food)'],
  ['(see https://example.org/Bread_(food)).', 'https://example.org/Bread_(food)'],
  ['[bread](https://example.org/a), then', 'https://example.org/a'],
  ['https://example.org/a，然后继续。', 'https://example.org/a'],
  ['「https://example.org/wiki/面包」', 'https://example.org/wiki/面包'],
  ['Is it http://[::1]:3000/#!/a?b=1?', 'http://[::1]:3000/#!/a?b=1'],
])('the address in %s', (text, address) => expect(ADDRESS.exec(text)?.[0]).toBe(address));

/** For each row of a terminal that is 40 wide, the broken addresses there. */
async function addressesIn(rows: string[]): Promise<string[]> {
  const terminal = new Terminal({ cols: 40, allowProposedApi: true });
  await new Promise((done) => terminal.write(rows.join('\r\n'), done));
  return rows.map((_, row) =>
    brokenAddressesAt(terminal.buffer.active, row)
      .map(({ text }) => text)
      .join(),
  );
}

test.each([
  [['https://example.org/aaaaaaaaaaaaaaaaaaaa', 'bbb. Next'], 'https://example.org/aaaaaaaaaaaaaaaaaaaabbb'],
  [['  See (https://example.org/guides/', '  installation) now'], 'https://example.org/guides/installation'],
  [['  https://example.org/aaaaaa  \x1b[41m  Context\x1b[m', '  bb%20'], 'https://example.org/aaaaaabb%20'],
  [['│ https://example.org/aaaaaaaaaaaaaaaa │', '│ bb'], 'https://example.org/aaaaaaaaaaaaaaaabb'],
])('an address that the program broke is whole on each row: %j', async (rows, address) => {
  expect(await addressesIn(rows)).toEqual([address, address]);
});

test.each([
  [['  https://example.org/', '  Done']],
  [['https://example.org/aaaaaaaaaaaaaaaaaa', 'finished']],
  [['  It is all said at https://example.org', '  and elsewhere']],
  [['  All is said at https://example.org/a.', '  Read it.']],
  [['  https://example.org/aaaaaaaaaaaaaaaaaa', '  https://example.org/b']],
  [['- https://example.org/aaaaaaaaaaaaaaaaaa', '- next']],
])('the row after a whole address is not part of it: %j', async (rows) => {
  expect(await addressesIn(rows)).toEqual(['', '']);
});
