import { expect, test } from 'vitest';
import { Settings } from './settings';
import { usableSettings } from './usable-settings';

test('a wrong value is named and costs only itself', () => {
  const agent = { id: 'aider', name: 'Aider', command: 'aider' };
  const { settings, problems } = usableSettings({
    appearance: 'Dark',
    fontSize: null,
    editor: 'vim',
    customAgents: [{ id: 'a', name: 'A' }, agent, 7],
    hooks: { needsYou: 'say hello', answerSent: false },
    keys: [],
  });
  expect(settings).toEqual(Settings.parse({ editor: 'vim', customAgents: [agent], hooks: { needsYou: 'say hello' } }));
  expect(problems.map((problem) => problem.split('"')[1]).sort()).toEqual([
    'appearance',
    'customAgents.0.command',
    'customAgents.2',
    'fontSize',
    'hooks.answerSent',
    'keys',
  ]);
});
