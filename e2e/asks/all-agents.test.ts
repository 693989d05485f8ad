// What every full agent does, whichever it is.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gate } from '../model/gate';
import { PNG } from '../support/desktop';
import { Repository } from '../support/repository';
import { type AgentId, ALL_AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const CONFIGURATION = ['.claude/settings.json', '.codex/config.toml', '.config/opencode/opencode.json'].concat([
  '.pi/agent/models.json',
  '.copilot/settings.json',
]);
const UNASKED: Partial<Record<AgentId, string[]>> = {
  claude: ['--allowedTools=Bash'],
  copilot: ['--allow-tool=shell', '--allow-tool=write'],
};

describe.each(ALL_AGENTS)('%s', (agent) => {
  test('takes a first prompt and its image, reports, is woken, stops, resumes and is in history', async () => {
    const rig = await AgentRig.empty([agent]);
    const { model, sandbox } = rig;
    const { dir } = Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'a\n' });
    // Codex notes things of its own under [tui].
    const configuration = () => CONFIGURATION.map((name) => sandbox.read(join(sandbox.home, name)).split('[tui]')[0]);
    const before = configuration();
    const image = await rig.call('newTask.store', { dir, name: 'a.png', bytes: PNG, isImage: true });
    const prompt = '-first @words of mine';
    const thinking = gate();
    model.on(
      prompt,
      { shell: 'echo rye > made.txt', until: thinking.until },
      { mcp: 'publish_page', args: { title: 'Menu', content: 'Rye' } },
      { say: 'It is shown.' },
    );
    const args = [...(UNASKED[agent] ?? []), `--recto-image=${image.path}`];
    const { id } = await rig.call('sessions.create', { agent, dir, args, prompt });
    rig.id = id;
    await rig.hears(prompt);
    await eventually(async () => expect((await rig.tab(id)).state).toBe('working'));
    expect((await rig.processes()).filter((line) => line.includes('words of mine'))).toEqual([]);
    expect(model.requests[0].images).toBe(1);
    expect(model.requests[0].body).toContain('You are running in Recto');
    thinking.open();

    await eventually(async () =>
      expect(await rig.tab(id)).toMatchObject({
        state: 'idle',
        said: 'It is shown.',
        hasPages: true,
        turnFiles: { paths: ['made.txt'] },
        status: { model: expect.any(String), context: { usedTokens: expect.any(Number) } },
      }),
    );
    const { conversationId, unavailable } = await rig.tab(id);
    expect(unavailable).toBeUndefined();
    const conversation = { agent, id: conversationId };
    const [{ name }] = await rig.call('sessions.pages', { id });

    // The answer wakes it, and leaves what is being typed there alone.
    await rig.press('half a thought');
    await eventually(async () => expect(await rig.screen()).toContain('half a thought'));
    await rig.answer({ conversation, name }, 'More salt');
    await rig.hears('More salt');
    await eventually(async () => expect(await rig.tab(id)).toMatchObject({ state: 'idle', said: 'Done.' }));
    expect(model.heard).not.toContain('half a thought');
    await eventually(async () => expect(await rig.screen()).toContain('half a thought'));
    await rig.press('\x15');

    const endless = gate();
    model.on('think hard', { say: 'Thought.', until: endless.until });
    await rig.say('think hard');
    await rig.hears('think hard');
    await rig.call('sessions.interrupt', { id });
    endless.open();
    await rig.isIdle();

    await rig.quit(true);
    await rig.start();
    await rig.call('sessions.restart', { id });
    await rig.isIdle();
    const pasted = await rig.call('composer.storeImage', { id, name: 'b.png', bytes: PNG });
    model.on('the last line', { say: 'Seen again.' });
    const text = `${'a line\n'.repeat(40)}the last line`;
    await rig.call('composer.send', { id, draft: { text, images: [pasted] } });
    await eventually(async () => expect(await rig.tab(id)).toMatchObject({ state: 'idle', said: 'Seen again.' }));
    expect(model.requests.at(-1)).toMatchObject({ images: 1, body: expect.stringContaining('It is shown.') });
    expect((await rig.tab(id)).conversationId).toBe(conversationId);
    expect(model.heard.split(prompt)).toHaveLength(2);

    const json = async (...words: string[]) => JSON.parse((await sandbox.run('recto', [...words, '--json'])).stdout);
    await eventually(async () => {
      const { entries, problems } = await rig.call('history.transcript', { conversation, position: {} });
      expect(problems).toEqual([]);
      expect(entries.find(({ kind }) => kind === 'user').text).toContain(prompt);
      expect(entries.find(({ command }) => command)).toMatchObject({ command: 'echo rye > made.txt' });
      expect(entries.findLast(({ kind }) => kind === 'agent').text).toBe('Seen again.');
    });
    expect(await json('history', 'search', 'Seen again')).toMatchObject([{ ...conversation, dir, problems: [] }]);
    const [usage] = await json('usage', '--by', 'agent');
    expect(usage.agent).toBe(agent);
    expect(usage.outputTokens).toBeGreaterThan(0);
    expect(configuration()).toEqual(before);
  });

  test('does a run, and says when one fails', async () => {
    const rig = await AgentRig.empty([agent]);
    Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': 'a\n' });
    const run = async (prompt: string) =>
      JSON.parse((await rig.sandbox.run('recto', ['run', '--agent', agent, '--json', prompt])).stdout);
    rig.model.on('count them', { shell: 'cat a.txt' }, { say: 'There is one.' });
    const { conversationId, metrics, ...result } = await run('count them');
    expect(result).toMatchObject({ outcome: 'ok', text: 'There is one.' });
    expect(metrics.tokens.outputTokens).toBeGreaterThan(0);
    expect((await rig.call('history.list', {})).conversations).toMatchObject([{ agent, id: conversationId }]);
    rig.model.on('go wrong', { fail: 400 });
    expect(await run('go wrong')).toMatchObject({ outcome: 'error', error: expect.stringMatching(/Scripted|400/) });
  });
});
