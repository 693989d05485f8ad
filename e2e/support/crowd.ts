import { dirname, join } from 'node:path';
import type { App } from './app';
import { lines, Repository } from './repository';
import { OPENCODE, report } from './stand-in-agent';

const soon = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
const STATUS = {
  model: 'Scripted One',
  context: { usedTokens: 62_000, windowTokens: 200_000, usedPercent: 31 },
  quotas: [
    { windowMinutes: 300, leftPercent: 42, resetsAt: soon(2) },
    { windowMinutes: 10_080, leftPercent: 87, resetsAt: soon(70) },
  ],
  costUsd: 0.42,
};
const working = (doing: string, todos?: object) => ({ state: 'working', activity: { doing, todos } });
const said = (words: string) => ({ turns: 1, activity: { said: words } });

/** For each workspace, its sessions: an agent's title and report, or a command. */
const WORK: Record<string, ([string, object] | string[])[]> = {
  bakery: [
    ['Fix basket totals', working('Running npm test', { done: 2, total: 5, current: 'Running the tests' })],
    ['Structured logging', said('Both comments are dealt with.\n\nRequests now carry an id, and the tests pass.')],
    ['Allergen labels on every product page', working('Editing labels.tsx')],
    ['Upgrade the router', { state: 'error', detail: 'The model is overloaded', turns: 1 }],
    ['Opening hours', {}],
    ['sleep', '600'],
    ['shell'],
  ],
  till: [
    ['Upgrade the printer driver', { state: 'needs-you', detail: 'Approve bash: make flash', hasDialog: true }],
    ['Release notes', said('The notes for 2.4 are in CHANGELOG.md.')],
    ['Card reader time-outs', working('Reading reader.c')],
    ['Receipts in Welsh', working('Searching for receipt', { done: 0, total: 3 })],
    ['Drawer counts', {}],
    ['false', 'deploy'],
    ['shell'],
  ],
  deliveries: [
    ['Route planner', working('Running pytest -x')],
    ['Driver app login', said('It was the clock: tokens expired an hour early.')],
    ['Postcode lookup', { state: 'error', detail: 'Usage limit', limit: { resetsAt: soon(1) }, turns: 1 }],
    ['Van capacity', {}],
    ['Map tiles', working('Editing tiles.py')],
    ['shell'],
  ],
};

/** Opens twenty sessions in three workspaces, in every state. The agents are stand-ins. Gives the ids by title. */
export async function openCrowd(app: App): Promise<Record<string, string>> {
  const { sandbox } = app;
  sandbox.script('opencode', OPENCODE);
  app.installsAgents = false;
  const ids: Record<string, string> = {};
  const reports: (() => void)[] = [];
  for (const [name, sessions] of Object.entries(WORK)) {
    const repository = Repository.at(join(dirname(sandbox.project), name), sandbox.env, { 'cart.ts': lines(60) });
    if (name !== 'deliveries') repository.write({ 'cart.ts': lines(name.length * 17, { 3: 'edited' }) });
    for (const words of sessions) {
      const [title, fields] = words;
      const kind = typeof fields === 'object' ? 'opencode' : title === 'shell' ? 'shell' : 'command';
      const id = await app.create(kind, kind === 'command' ? (words as string[]) : [], repository.dir);
      ids[title] = id;
      if (kind !== 'opencode') continue;
      await app.reaches(id, 'idle');
      const session = await app.session(id);
      reports.push(() => report(sandbox, session, { sessionId: `ses_${id}`, title, status: STATUS, ...fields }));
    }
  }
  for (const each of reports) each();
  return ids;
}
