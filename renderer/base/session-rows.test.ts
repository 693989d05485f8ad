import { expect, test } from 'vitest';
import { seededRandom } from '../../e2e/support/random';
import { rowsIn } from './session-rows';

const tab = (id: string, more = {}) => ({ id, workspace: '/w', ...more });
const task = (id: string, leadId?: string) => ({ id, dir: `/${id}`, workspace: '/w', leadId });
const outline = (tabs, tasks = []) => rowsIn({ tabs, tasks }, '/w').map(({ key, depth }) => '-'.repeat(depth) + key);

test('a task’s sessions nest under its lead, where its first session is, and a task with none comes last', () => {
  const tabs = [
    tab('server', { task: '/a' }),
    tab('alone'),
    tab('lead', { task: '/a' }),
    tab('helper', { task: '/a', parentId: 'lead' }),
    tab('tests', { task: '/a', parentId: 'helper' }),
    tab('child', { parentId: 'alone' }),
    tab('shell', { task: '/c' }),
  ];
  expect(outline(tabs, [task('b'), task('a', 'lead'), task('c')]).join(' ')).toBe(
    'lead -server -helper --tests alone -child c -shell b',
  );
});

test('a task sits under the agent that started it, but never under a session of its own', () => {
  const tabs = [tab('first', { task: '/a' }), tab('next', { task: '/a', parentId: 'first' })];
  expect(outline(tabs, [task('a', 'next')])).toEqual(['next', '-first']);
  expect(outline([tab('boss'), tab('lead', { task: '/a', parentId: 'boss' })], [task('a', 'lead')])).toEqual([
    'boss',
    '-lead',
  ]);
});

test('whatever names what as its parent, each session and task has one row, after the row that it is nested in', () => {
  for (let seed = 1; seed <= 500; seed++) {
    const random = seededRandom(seed * 7919);
    const pick = (count: number) => Math.floor(random() * count);
    const tabs = Array.from({ length: 8 }, (_, at) =>
      tab(`s${at}`, { parentId: `s${pick(10)}`, task: `/t${pick(5)}`, workspace: pick(4) ? '/w' : '/x' }),
    );
    const tasks = ['t0', 't1', 't2'].map((id) => task(id, tabs.find((each) => each.task === `/${id}` && pick(2))?.id));
    const rows = ['/w', '/x'].flatMap((workspace) => rowsIn({ tabs, tasks }, workspace));
    expect(rows.flatMap((row) => row.tab?.id ?? []).sort(), `seed ${seed}`).toEqual(tabs.map(({ id }) => id));
    expect(rows.flatMap((row) => row.task?.id ?? []).sort(), `seed ${seed}`).toEqual(['t0', 't1', 't2']);
    for (const [at, { depth, parentKey }] of rows.entries())
      expect(rows.slice(0, at).findLast((above) => above.depth < depth)?.key, `seed ${seed}`).toBe(parentKey);
  }
});
