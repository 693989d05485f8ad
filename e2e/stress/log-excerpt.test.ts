// The logs are those of real tools, run here on projects with one fault among much else.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { expect, onTestFinished, test } from 'vitest';
import { excerptOf, gistOf } from '../../electron/formats/log-excerpt';
import { writeFile } from '../support/agent-homes';
import { repository } from '../support/sandbox';

const TESTS = 1200;
const packages = join(repository, 'node_modules');

/** Tests that each print a line, of which the one in the middle fails. */
function suite(imports: string, got: number): string {
  return `${imports}
import assert from 'node:assert';
for (let at = 0; at < ${TESTS}; at++)
  test('the price of loaf number ' + at, () => {
    console.log('weighing loaf ' + at + ' with no errors');
    assert.strictEqual(at === ${TESTS / 2} ? ${got} : 1250, 1250);
  });
`;
}

function logOf(file: string, content: string, args: string[]): string {
  const dir = mkdtempSync(join(tmpdir(), 'recto-log-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFile(join(dir, file), content);
  symlinkSync(packages, join(dir, 'node_modules'), 'junction');
  const env = { ELECTRON_RUN_AS_NODE: '1', FORCE_COLOR: '1' };
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: dir, env, encoding: 'utf8' });
  expect(status, stderr).toBe(1);
  return (stdout + stderr).replaceAll(dir, '');
}

const nodeLog = (reporter: string, got = 12.5): string =>
  logOf('a.test.mjs', suite("import { test } from 'node:test';", got), [`--test-reporter=${reporter}`, 'a.test.mjs']);

const LOGS = {
  'Node’s runner': () => nodeLog('spec'),
  TAP: () => nodeLog('tap'),
  Vitest: () =>
    logOf('a.test.mjs', suite("import { test } from 'vitest';", 12.5), [
      join(packages, 'vitest/vitest.mjs'),
      'run',
      '--reporter=verbose',
      '--no-cache',
    ]),
};

test.for(Object.keys(LOGS))('of a long log from %s, the failure in its middle and the totals are kept', (tool) => {
  const log = LOGS[tool]();
  const { text, headline } = excerptOf(log);
  expect(log.length).toBeGreaterThan(2 * LIMITS.sentLogBytes);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMITS.sentLogBytes);
  for (const words of [`loaf number ${TESTS / 2}`, '12.5 !== 1250', 'a.test.mjs:6', String(TESTS - 1)])
    expect(text).toContain(words);
  expect(text).not.toContain('\x1b');
  expect(headline).toMatch(/Expected values to be strictly equal|loaf number 600/);
});

test('two runs of one failure have the same gist, and another failure has its own', () => {
  const [first, second, other] = [12.5, 12.5, 125].map((got) => gistOf(excerptOf(nodeLog('spec', got))));
  expect(second).toBe(first);
  expect(other).not.toBe(first);
});

test('failures that differ only in their numbers are all kept while there is room', () => {
  const passes = Array.from({ length: 3000 }, (_, at) => `  ✔ loaf ${at}`);
  const failures = Array.from({ length: 30 }, (_, at) => [
    `  ${at + 1}) res`,
    `     Error: expected ${at}, got 500`,
    ...passes.slice(0, 40),
  ]);
  const { text } = excerptOf([...passes, ...failures.flat(), ...passes].join('\n'));
  expect(text.match(/Error: expected \d+/g)).toHaveLength(30);
});
