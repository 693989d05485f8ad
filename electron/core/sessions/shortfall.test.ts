import { expect, test } from 'vitest';
import { claude } from '../../agents/claude/claude';
import { codex } from '../../agents/codex/codex';
import { leftOutAfter, shortfallOf } from './shortfall';

test('only a flag of ours that the complaint names is left out, and each only once', () => {
  const refusal = "error: unexpected argument '--no-\ndaemon' found\n\nUsage: codex [OPTIONS]";
  expect(leftOutAfter(codex, {}, refusal)).toEqual({ '--no-daemon': 'version' });
  expect(leftOutAfter(codex, { '--no-daemon': 'version' }, refusal)).toBeUndefined();
  expect(leftOutAfter(codex, {}, "error: unexpected argument '--typo'\n\nUsage: codex --no-daemon")).toBeUndefined();
  expect(leftOutAfter(claude, {}, 'Not logged in')).toBeUndefined();
});

test('the line gives the version, the loss and the remedy; a flag that costs nothing gives none', () => {
  expect(
    shortfallOf(claude, { agentVersion: '2.1.358', leftOut: { '--plugin-dir': 'version' } }, 'Hooks are off'),
  ).toBe(
    'Claude Code 2.1.358 does not take --plugin-dir, so it cannot be told of an answer. To update it: npm install -g @anthropic-ai/claude-code',
  );
  expect(
    shortfallOf(codex, { agentVersion: '0.1000.0', leftOut: { '--no-daemon': 'version' } }, undefined),
  ).toBeUndefined();
  expect(shortfallOf(codex, { agentVersion: '0.99.0' }, undefined)).toContain('needs 0.163.0 or later');
});
