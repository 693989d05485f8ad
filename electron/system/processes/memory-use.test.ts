import { expect, test } from 'vitest';
import { parseSizes } from './memory-use';

test('the sizes are read from the output of macOS’s ps, whose names are paths with spaces', () => {
  const output = '    1  12000 /sbin/launchd\n40211 900000 /Applications/Some App.app/Contents/MacOS/Some Helper\n';
  expect([...parseSizes(output)]).toEqual([
    [1, { name: 'launchd', bytes: 12_288_000 }],
    [40_211, { name: 'Some Helper', bytes: 921_600_000 }],
  ]);
});
