import { expect, test } from 'vitest';
import { hostName } from './hosts';
import { placeOn, splitPlace } from './places';

test.each([
  ['me@mill:2222', 'ssh://me@mill:2222'],
  ['ssh mill:22', 'ssh://mill:22'],
  ['me@[2001:db8::1]:2222', 'ssh://me@[2001:db8::1]:2222'],
  ['ssh://me@mill:2222', 'ssh://me@mill:2222'],
  ['me@2001:db8::1', 'me@2001:db8::1'],
  ['mill', 'mill'],
])('%s is given to ssh as %s, and a folder can be named on it', (typed, host) => {
  expect([hostName(typed), hostName(host)]).toEqual([host, host]);
  expect(splitPlace(placeOn(host, '~/shop'))).toEqual({ host, path: '~/shop' });
});

test.each(['-oProxyCommand:22', 'a;b:22', 'a b:22'])('%s is no host', (typed) => {
  expect(() => hostName(typed)).toThrow('is not a host');
});
