import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseClaudeArguments } from './arguments';
import { modeToResumeIn, withPlanBeforeBypass } from './permission-mode';

const noted = (permissionMode) => ({ type: 'permission-mode', permissionMode });
const told = (type) => ({ type: 'attachment', attachment: { type } });

test.each([
  ['acceptEdits', [noted('acceptEdits'), noted('plan')], 'plan'],
  ['plan', [noted('plan'), told('plan_mode_exit')], 'default'],
  ['plan', [noted('plan'), told('plan_mode_exit'), told('auto_mode')], 'auto'],
  ['manual', [noted('bypassPermissions')], undefined],
])('case %#: a crash keeps the last mode, and never gives more than the tab may have', async (given, records, mode) => {
  const path = join(mkdtempSync(join(tmpdir(), 'mode-')), 'a.jsonl');
  writeFileSync(path, records.map((record) => JSON.stringify(record)).join('\n'));
  expect(await modeToResumeIn(path, parseClaudeArguments(['--permission-mode', given]))).toBe(mode);
});

test('permissions are skipped only after the plan, in a session that is to plan first', () => {
  const skipping = '--dangerously-skip-permissions';
  expect([withPlanBeforeBypass([skipping, '--permission-mode', 'plan']), withPlanBeforeBypass([skipping])]).toEqual([
    ['--allow-dangerously-skip-permissions', '--permission-mode', 'plan'],
    [skipping],
  ]);
});
