import { expect, test } from 'vitest';
import { PermissionRequest } from './permission-request';
import { shownAmong } from './shown-request';

/** The input of the call that a dialog with these words is taken to be about. */
function shown(call: string, inputs: object[], count = inputs.length) {
  const requests = inputs.map((tool_input) => PermissionRequest.parse({ tool_name: 'mcp__db__look', tool_input }));
  const lines = ['● rye bread', '──────', ` Tool use    1 of ${count}`, '╌╌╌', call, '╌╌╌', ' Do you want to proceed?'];
  return shownAmong(requests, { key: '', message: 'approve db - look (MCP)', isQuestion: false }, lines)?.tool_input;
}

test('a call is told from one that holds it, or that it holds', () => {
  const inputs = [{ q: 'rye' }, { q: 'rye bread' }, { q: 'rye', limit: 5 }, { q: 'you want to proceed' }];
  expect(['q: "rye"', 'q: "rye bread"', 'q: "rye", limit: 5'].map((call) => shown(call, inputs))).toEqual(
    inputs.slice(0, 3),
  );
});

test('no call is chosen while two fit alike, or one is still unknown', () => {
  expect(shown('q: "a/b"', [{ q: 'a/b' }, { q: 'a.b' }])).toBeUndefined();
  expect(shown('q: "rye bread"', [{ q: 'rye' }], 2)).toBeUndefined();
});
