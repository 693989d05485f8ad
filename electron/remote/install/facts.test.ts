import { expect, test } from 'vitest';
import { judgeHost } from './facts';

test.each([
  ['Linux|x86_64|glibc 2.36|900000|yes||/h', { platform: 'linux-x64', hasNode: true }],
  ['Linux|aarch64|ldd (GNU libc) 2.28|900000|||/h', { platform: 'linux-arm64', hasNode: false }],
  ['Darwin|arm64|15.1|900000|||/h', { platform: 'darwin-arm64', hasNode: false }],
  // With no df, the upload itself finds out.
  ['Darwin|x86_64|13.5.2||yes||/h', { platform: 'darwin-x64', hasNode: true }],
])('%s can be a host', (facts, expected) => {
  expect(judgeHost(`facts|${facts}`)).toEqual(expected);
});

test.each([
  ['MINGW64_NT-10.0|x86_64||900000|||/h', 'It runs MINGW64_NT-10.0'],
  ['Linux|armv7l|glibc 2.36|900000|||/h', 'Its processor is armv7l'],
  ['Linux|x86_64|musl libc (x86_64)|900000|||/h', 'It has musl and no glibc'],
  ['Linux|x86_64|glibc 2.17|900000|||/h', 'It has glibc 2.17. A host needs 2.28 or later.'],
  ['Darwin|arm64|12.7|900000|||/h', 'It has macOS 12.7'],
  ['Linux|x86_64|glibc 2.36|900000|| tar gzip|/h', 'It lacks tar gzip'],
  ['Linux|x86_64|glibc 2.36|102400|||/a|b', 'The disk of /a|b is full: it has 100 MiB free, and Recto needs 220 MiB'],
])('%s is refused, with the reason', (facts, reason) => {
  expect(() => judgeHost(`facts|${facts}`)).toThrow(reason);
});
