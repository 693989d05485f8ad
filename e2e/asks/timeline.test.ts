import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, Repository } from '../support/repository';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const WRITING = { claude: ['--permission-mode', 'manual', '--allowedTools=Bash,Write'], codex: [], opencode: [] };

test.each(AGENTS)(
  '%s: a turn has its prompt, commands, files and reply, and one that an answer began has the user’s words',
  { timeout: 180_000 },
  async (agent) => {
    const rig = await AgentRig.empty([agent]);
    const { dir } = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': lines(3) });
    const reply = Promise.withResolvers<void>();
    rig.model.on(
      'Bake the bread',
      { shell: 'echo proved >> a.txt' },
      { shell: 'echo burnt; exit 3' },
      { write: join(dir, 'b.txt'), content: 'rye\n' },
      { say: 'Baked.', until: reply.promise },
    );
    const { id } = await rig.call('sessions.create', { agent, dir, args: WRITING[agent], prompt: 'Bake the bread' });
    rig.id = id;
    const turns = async () => (await rig.call('timeline.read', { id })).turns;
    const review = () => rig.call('review.read', { id, ignoresWhitespace: false });
    await eventually(async () => {
      expect((await review()).turns).toMatchObject([{ prompt: 'Bake the bread', isUnderWay: true }]);
      expect(await turns()).toMatchObject([{ isUnderWay: true, reply: '', edits: ['b.txt'], diffNumber: 1 }]);
    });

    reply.resolve();
    await eventually(async () =>
      expect(await turns()).toMatchObject([
        {
          prompt: 'Bake the bread',
          reply: 'Baked.',
          isUnderWay: false,
          files: { first: [{ path: 'a.txt' }, { path: 'b.txt' }] },
        },
      ]),
    );
    const {
      conversationId,
      turns: [{ steps }],
    } = await rig.call('timeline.read', { id });
    expect(steps.map(({ text, outcome, exitCode }) => [text, outcome, exitCode])).toEqual([
      ['echo proved >> a.txt', 'ended', agent === 'claude' ? undefined : 0],
      ['echo burnt; exit 3', 'failed', 3],
    ]);
    expect(await rig.call('timeline.output', { id, conversationId, outputKey: steps[1].outputKey })).toContain('burnt');

    await rig.isIdle();
    await rig.viewer.send(
      { kind: 'changes', checkout: dir, to: id, tree: (await review()).tree },
      { text: 'Less salt' },
    );
    await eventually(async () =>
      expect((await turns())[1]).toMatchObject({ cause: 'answer', prompt: 'Less salt', reply: 'Done.', diffNumber: 2 }),
    );
    const saved = rig.sandbox.data('checkouts', readdirSync(rig.sandbox.data('checkouts'))[0], 'checkout.json');
    await eventually(() =>
      expect(JSON.parse(rig.sandbox.read(saved)).turns).toMatchObject([
        { prompt: 'Bake the bread', reply: 'Baked.' },
        { prompt: 'Less salt', reply: 'Done.' },
      ]),
    );
  },
);
