import { expect, test } from 'vitest';
import { fakeBridge } from '../../e2e/support/fake-bridge';

const task = (id: string, more = {}) => ({
  id,
  title: id,
  dir: `/${id}`,
  repository: '/r',
  host: null,
  latest: { name: 'origin/main', commit: 'seen' },
  ...more,
});

test('"Update all" takes the commit that was seen to one task at a time, and says what became of each', async () => {
  const tasks = [
    task('clean'),
    task('busy', { isBusy: true }),
    task('landed', { isLanded: true }),
    task('current', { latest: undefined }),
    task('elsewhere', { repository: '/other' }),
    task('away', { host: 'mill' }),
    task('woken'),
    task('broken'),
    task('clashing'),
  ];
  let running = 0;
  const { inputsOf } = fakeBridge({
    async 'tasks.update'({ dir }) {
      expect(running++).toBe(0);
      await new Promise(setImmediate);
      running--;
      const later = tasks.map((each) => ({ ...each, latest: each.latest && { commit: 'unseen' } }));
      useApp.setState({ tasks: later.map((each) => (each.id === 'woken' ? { ...each, isBusy: true } : each)) });
      if (dir === '/broken') throw new Error('The disk is full.');
      return dir === '/clean'
        ? { isDone: true, summary: 'Updated.' }
        : { summary: 'It conflicts.', request: 'Merge it' };
    },
  });
  const { useApp } = await import('../base/app-store');
  const [{ updateAll }, { useTaskNotes }] = [await import('./updating'), await import('../base/task-notes')];
  useApp.setState({ tasks, hosts: [{ name: 'mill', state: 'unreachable' }] });
  await Promise.all([updateAll('/r'), updateAll('/r')]);

  expect(inputsOf('tasks.update')).toEqual(['/clean', '/broken', '/clashing'].map((dir) => ({ dir, commit: 'seen' })));
  const [{ text, lines }] = useTaskNotes.getState();
  expect([text, ...lines.map((line) => `${line.isFailure ? '! ' : ''}${line.text}`)]).toEqual([
    'Updated 1 of 6 tasks.',
    '“clean”: Updated.',
    '“busy” was skipped: it is busy.',
    '“away” was skipped: mill is not reachable.',
    '“woken” was skipped: it is busy.',
    '! “broken”: The disk is full.',
    '“clashing”: It conflicts.',
  ]);
  lines.at(-1).choice.run();
  expect(inputsOf('tasks.tell')).toEqual([{ dir: '/clashing', text: 'Merge it' }]);
});
