import { expect, test } from 'vitest';
import { dialogOptions } from './dialog-options';
import { askOf, decisionFor, PermissionRequest } from './permission-request';

const FOLDER = { type: 'addDirectories', directories: ['/srv/shop'], destination: 'session' };
const EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };

function allowLastingly(request: object, screen: string) {
  const parsed = PermissionRequest.parse(request);
  const ask = askOf('a', parsed, dialogOptions(screen.split('\n')));
  return { ask, decision: decisionFor(parsed, ask, { type: 'yes', choice: 'lasting', words: '' }) };
}

test('a lasting allowance has the dialog’s words, not those of a list in the command, and allows no more than they say', () => {
  const { ask, decision } = allowLastingly(
    { tool_name: 'Bash', tool_input: { command: 'touch x', timeout: 5 }, permission_suggestions: [FOLDER, EDITS] },
    ` 1. Yes
 2. Yes, and accept edits
 Do you want to proceed?
 ❯ 1. Yes
   2. Yes, and always allow access to /srv/shop
      from this project
   3. Yes, and switch to auto mode · auto mode handles these prompts for you
   4. No
 tab to amend · esc to cancel`,
  );
  expect(ask.choices).toEqual([
    { id: 'lasting', label: 'Yes, and always allow access to /srv/shop from this project', effect: '/srv/shop' },
  ]);
  expect(ask.details.map(({ text }) => text)).toEqual(['touch x', '5']);
  expect(decision).toEqual({ behavior: 'allow', updatedPermissions: [FOLDER] });
});

test('where the dialog offers none, as under a policy, a suggestion is neither shown nor applied', () => {
  const request = { tool_name: 'Bash', tool_input: { command: 'ls' }, permission_suggestions: [FOLDER] };
  const { ask, decision } = allowLastingly(request, ' ❯ 1. Yes\n   2. No');
  expect([ask.choices, decision]).toEqual([[], { behavior: 'allow' }]);
});

test('a plan has the dialog’s modes, and the cautious one if the dialog cannot be read', () => {
  const request = PermissionRequest.parse({ tool_name: 'ExitPlanMode', tool_input: { plan: '# Go' } });
  const modes = (options: string[]) => askOf('a', request, options).choices.map(({ id }) => id);
  const offered = ['Yes, clear context and auto-accept edits', 'Yes, auto-accept edits', 'Yes, manually approve edits'];
  expect(modes([...offered, 'Tell Claude what to change'])).toEqual(['acceptEdits', 'default']);
  expect(modes([])).toEqual(['default']);
});
