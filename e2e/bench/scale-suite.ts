import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { lines, Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { OPENCODE, report } from '../support/stand-in-agent';
import { medianOf, type Result } from './results';
import { timeRequest } from './timing';
import { memoryMiB, rootPidsOf } from './usage';

interface Load {
  name: string;
  usual: number;
  /** What is timed. */
  task: string;
  addOne(count: number): Promise<unknown>;
  time(): Promise<number>;
}

/** At ten times the usual size, with the usual size's figure for a baseline. */
async function grow(app: App, { name, usual, task, addOne, time }: Load): Promise<Result[]> {
  const roots = await rootPidsOf(app.electron, app.sandbox);
  const figures: { ms: number; memory: number }[] = [];
  let count = 0;
  for (const size of [usual, 10 * usual]) {
    while (count < size) await addOne(++count);
    await delay(3000);
    figures.push({ ms: await medianOf(5, time), memory: await memoryMiB(roots) });
  }
  const [few, many] = figures;
  return [
    { measure: task, unit: 'ms', value: many.ms, baseline: few.ms },
    { measure: 'memory', unit: 'MiB', value: many.memory, baseline: few.memory },
  ].map((row) => ({ ...row, measure: `${10 * usual} ${name}: ${row.measure}`, target: 10 * row.baseline }));
}

export async function scaleSuite(sandbox: Sandbox): Promise<Result[]> {
  const repository = Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(300) });
  sandbox.script('opencode', OPENCODE);
  const app = new App(sandbox);
  app.installsAgents = false;
  await app.launch();
  const id = await app.open('opencode');
  const session = await app.session(id);
  const turns = await grow(app, {
    name: 'turns',
    usual: 20,
    task: 'reading the changes',
    async addOne(count) {
      report(sandbox, session, { sessionId: 'ses_a', state: 'working' });
      await delay(100);
      repository.write({ 'a.txt': lines(300, { [count]: 'changed' }) });
      report(sandbox, session, { sessionId: 'ses_a', state: 'idle', turns: count });
      await delay(100);
    },
    time: () => timeRequest(app.window, 'review.read', { id, ignoresWhitespace: false }),
  });
  const sessions = await grow(app, {
    name: 'shells',
    usual: 6,
    task: 'opening one more',
    addOne: () => app.open('shell'),
    async time() {
      const ms = await timeRequest(app.window, 'sessions.create', { agent: 'shell', dir: app.sandbox.project });
      await app.recto('close', (await app.sessions()).at(-1).id);
      return ms;
    },
  });
  await app.quit('--stop-agents');
  return [...turns, ...sessions];
}
