import { expect, test } from 'vitest';
import { Repository } from '../support/repository';
import { report } from '../support/stand-in-agent';
import { writeOlderOpencode } from '../support/stores';
import { Rig } from './support/rig';

test('a turn keeps its files and the check of just those files, and is found again after /new', async () => {
  const rig = await Rig.start();
  const { sandbox } = rig;
  const repository = Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'good\n' });
  const { dir } = repository;
  await rig.call('checks.agree', { dir, command: 'grep good a.txt', when: 'turn', sendsFailures: false });
  const session = await rig.open('opencode');
  const { id } = session;
  const turnsAt = async (at?: number) => (await rig.call('timeline.read', { id, at })).turns;

  async function work(sessionId: string, turns: number, prompt: string, text: string) {
    report(sandbox, session, { sessionId, turns: turns - 1, state: 'working' });
    await expect
      .poll(async () => (await rig.call('review.read', { id, ignoresWhitespace: false })).turns)
      .toHaveLength(turns);
    const startMs = Date.now() - 2;
    writeOlderOpencode(sandbox.home, { id: sessionId, dir, startMs, exchanges: [{ prompt, reply: 'Done.' }] }, prompt);
    repository.write({ 'a.txt': text });
    report(sandbox, session, { sessionId, turns });
  }

  await work('ses_first', 1, 'Break it', 'bad\n');
  const broken = { prompt: 'Break it', diffNumber: 1, files: { count: 1 }, check: { state: 'failed' } };
  await expect.poll(() => turnsAt()).toMatchObject([broken]);
  const [{ at }] = await turnsAt();

  await work('ses_second', 2, 'Mend it', 'good again\n');
  await expect
    .poll(() => turnsAt())
    .toMatchObject([{ number: 1, prompt: 'Mend it', diffNumber: 2, check: { state: 'passed' } }]);
  expect(await turnsAt(at)).toMatchObject([broken]);
  await expect(rig.call('timeline.read', { id, conversationId: 'ses_other' })).rejects.toThrow('"ses_other"');
  await expect(rig.call('timeline.read', { id: (await rig.open('shell')).id })).rejects.toThrow('no transcript');
});
