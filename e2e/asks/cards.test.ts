import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Call } from '../model/dialect';
import { writeFile } from '../support/agent-homes';
import { QUESTION } from '../support/asking';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

vi.setConfig({ testTimeout: 240_000 });

const ASKS_BEFORE_EDITS = { OPENCODE_CONFIG_CONTENT: '{"permission":{"edit":"ask"}}' };
const touch = (name: string) => ({ shell: `touch ${name}`, ask: true });

/** Takes the line "rye" out of a file that has "oat" before it. */
function takingOutRye(agent: AgentId, path: string): Call {
  if (agent === 'claude') return { tool: 'Edit', args: { file_path: path, old_string: 'rye', new_string: '' } };
  if (agent === 'opencode') return { tool: 'edit', args: { filePath: path, oldString: 'rye\n', newString: '' } };
  return { patch: `*** Update File: ${path}\n@@\n oat\n-rye` };
}

test.concurrent.for(AGENTS)(
  '%s: a write or edit is shown against the file as it is now',
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, [], undefined, ASKS_BEFORE_EDITS, onTestFinished);
    // Codex asks only about a file outside its folder, and Claude Code changes only one that it has read.
    const path = writeFile(
      join(agent === 'codex' ? rig.sandbox.home : rig.sandbox.project, 'menu.txt'),
      'oat\nrye\nspelt\n',
    );
    const reading = agent === 'claude' ? [{ tool: 'Read', args: { file_path: path } }] : [];

    const edit = await rig.raise(...reading, takingOutRye(agent, path));
    expect(await rig.card(edit)).toMatchObject({ heading: 'Edit a file' });
    expect(await rig.details(edit)).toContain(' oat\n-rye\n spelt');
    await rig.decide(edit, true);
    await rig.isIdle();
    expect(readFileSync(path, 'utf8')).toBe('oat\nspelt\n');

    const write = await rig.raise({ write: path, content: agent === 'codex' ? 'oat' : 'oat\n' });
    const { heading, digest } = await rig.card(write);
    expect([heading, write.title]).toEqual(['Overwrite a file', expect.stringMatching(/^Write: .*menu\.txt$/)]);
    expect(await rig.details(write)).toContain(' oat\n-spelt');
    writeFileSync(path, 'oat\nrye\nemmer\n');
    await expect(rig.decide(write, true, { digest })).rejects.toThrow('has changed');
    expect(await rig.details(write)).toContain(' oat\n-rye\n-emmer');
    await rig.decide(write, false, { digest });
    await rig.isIdle();

    if (agent !== 'opencode') return;
    const prepared = await rig.raise(takingOutRye(agent, path));
    writeFileSync(path, 'oat\nrye\nemmer\nand mine\n');
    await expect(rig.decide(prepared, true)).rejects.toThrow('would undo that change');
  },
);

test('claude: of calls in one reply, the first card is the terminal’s, and names the tool and its server', async () => {
  const settings = JSON.stringify({ permissions: { ask: ['mcp__recto__get_answers'] } });
  const rig = await AgentRig.with('claude', ['--permission-mode', 'manual', '--settings', settings]);
  await rig.raise({ together: [true, false].map((all) => ({ mcp: 'get_answers', args: { all } })) });
  const asks = await rig.openAsks(2);
  expect(await rig.card(asks[0])).toMatchObject({ heading: 'Call get_answers on the server recto' });
  expect(await rig.screen()).toContain((await rig.details(asks[0])).replace(' ', ': '));
  await expect(rig.decide(asks[1], true)).rejects.toThrow('in the terminal');
  await rig.decide(asks[0], false);
  const [second] = await rig.openAsks(1);
  expect(second.id).toBe(asks[1].id);
  await rig.decide(second, true);
  await rig.isIdle();
});

test('opencode: permissions come before a question, a Deny says what else it refuses, and its reason is acted on', async () => {
  const rig = await AgentRig.with('opencode');
  rig.model.on('Not those', { say: 'I will leave them.' });
  await rig.raise({ together: [QUESTION.opencode as Call, touch('one'), touch('two')] });
  const asks = await rig.openAsks(3);
  expect(asks.map(({ kind, alsoRefuses }) => [kind, alsoRefuses])).toEqual([
    ['permission', 1],
    ['permission', 1],
    ['question', undefined],
  ]);
  expect(asks[0].choices[0].effect).toContain('waiting requests');
  await rig.decide(asks[0], false, { reason: 'Not those' });
  await rig.answerAsk((await rig.openAsks(1))[0], { fields: { 'Which flour?': ['Rye'] } });
  await rig.shows(rig.id, 'I will leave them.');
  expect([rig.has('one'), rig.has('two')]).toEqual([false, false]);
});

test('codex: a question is one page across a restart, and changes to a plan are not said to be held', async () => {
  const rig = await AgentRig.with('codex');
  await rig.say('/plan');
  await rig.shows(rig.id, 'Plan mode');
  await rig.raise(QUESTION.codex, { say: '<proposed_plan>\n# Bake\n</proposed_plan>\n' });
  const [question] = await rig.openAsks(1);
  await rig.shows(rig.id, 'Nutty');
  await rig.kill();
  await rig.start();
  expect(await rig.openAsks(1)).toEqual([question]);
  await rig.answerAsk(question, { fields: { 'Which flour?': 'Rye' } });

  const plan = await rig.nextAsk(question);
  expect(await rig.call('sessions.pages', { id: rig.id }), 'the question and the plan').toHaveLength(2);
  rig.model.on('The user answered', { say: 'Later.' });
  await rig.viewer.send({ kind: 'page', ...plan.shownAs, action: 'request-changes' }, { text: 'Less salt' });
  await rig.hears('The user answered');
  const { conversations } = await eventually(async () => {
    const tab = await rig.tab(rig.id);
    expect(tab.asks).toMatchObject([{ wasSentBack: true }]);
    return tab;
  });
  expect(conversations.flatMap(({ hold }) => hold ?? [])).toEqual([]);
});

test('codex: a worktree of a trusted repository starts with no question, and its config is left alone', async () => {
  const rig = await AgentRig.empty(['codex']);
  const { project, home, env } = rig.sandbox;
  const [dir, config] = [`${project}.worktrees/tax`, join(home, '.codex', 'config.toml')];
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: project,
      env,
      stdio: 'pipe',
    });
  git('init');
  git('commit', '--allow-empty', '-m', 'Begin');
  git('worktree', 'add', dir);
  rig.id = (await rig.call('sessions.create', { agent: 'codex', args: [], dir })).id;
  await rig.isIdle();
  await rig.say('hello');
  await rig.hears('hello');
  expect(readFileSync(config, 'utf8')).not.toContain(dir);
});
