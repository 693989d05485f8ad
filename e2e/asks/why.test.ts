import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lines, Repository } from '../support/repository';
import { AGENTS } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

test.each(AGENTS)(
  '%s: a line leads to its turn after its task is squashed and archived, until its conversation is deleted',
  { timeout: 240_000 },
  async (agent) => {
    const rig = await AgentRig.empty([agent]);
    const main = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.txt': lines(2) });
    const recto = (...args: string[]) => rig.sandbox.run('recto', args);
    const why = async (line: number) => {
      const { stdout, stderr } = await recto('why', `b.txt:${line}`, '--json');
      return stdout ? JSON.parse(stdout) : stderr;
    };
    const args = agent === 'claude' ? ['--allowedTools=Bash'] : [];
    rig.id = (await rig.call('sessions.create', { agent, dir: main.dir, args, worktree: 'job' })).id;
    await rig.isIdle();
    for (const fruit of ['quince', 'medlar']) {
      rig.model.on(`pick a ${fruit}`, { shell: `echo ${fruit} >> a.txt` }, { say: `One ${fruit} picked.` });
      await rig.say(`pick a ${fruit}`);
      await eventually(async () => expect(await rig.screen()).toContain(`One ${fruit} picked.`));
      await rig.call('sessions.wait', { id: rig.id, states: ['idle'] });
    }
    const { dir, conversationId } = await rig.tab(rig.id);
    main.in(dir).commit();
    main.git('merge', '--squash', 'job');
    main.commit();
    const hash = main.git('rev-parse', '--short', 'HEAD');
    await rig.call('tasks.archive', { dir });
    rmSync(rig.home.path('snapshots'), { recursive: true });
    main.git('mv', 'a.txt', 'b.txt');
    main.commit({ 'b.txt': `mine\n${main.read('b.txt')}` });

    const second = {
      agent,
      conversationId,
      turn: 2,
      prompt: 'pick a medlar',
      at: expect.stringMatching(/^\d{4}-.*Z$/),
    };
    expect([await why(4), await why(5)]).toEqual([{ ...second, turn: 1, prompt: 'pick a quince' }, second]);
    const hits = [{ id: conversationId, snippet: expect.stringContaining(`commit ${hash}`) }];
    expect(await rig.call('history.search', { text: hash, filter: {}, limit: 5 })).toMatchObject(hits);
    expect(JSON.parse((await recto('history', 'search', hash, '--json')).stdout)).toMatchObject(hits);

    // One way to delete is the app's, and the other the command's, with the app closed.
    if (agent === 'codex') await rig.call('history.delete', { agent, id: conversationId });
    await rig.quit();
    if (agent !== 'codex') {
      expect(await why(5)).toEqual(second);
      expect(await recto('history', 'delete', agent, conversationId, '--yes')).toMatchObject({ code: 0 });
    }
    expect(await why(5)).toEqual({ ...second, prompt: null });
    expect(readFileSync(rig.home.path('origins', 'origins.db'), 'latin1')).not.toMatch(/quince|medlar/);
  },
);
