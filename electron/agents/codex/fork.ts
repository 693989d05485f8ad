import { z } from 'zod';
import { OUR_PLAN, optionWords } from '../arguments';
import { type Fork, type ForkContext, findRecord, TooOldToFork, TurnNotFound } from '../fork';
import { runOnStore } from '../locate';
import { FIRST_LAUNCH_ONLY, parseCodexArguments } from './arguments';
import { canHaveServer, FOLDER, settingsIn } from './own-server';
import { CODEX } from './program';
import { ServerClient } from './server-client';
import { codexHome, findRollouts } from './storage';

const InTurn = z.object({ payload: z.object({ turn_id: z.string() }) });
const WithMode = z.object({
  type: z.literal('turn_context'),
  payload: z.object({ collaboration_mode: z.object({ mode: z.string() }).optional() }),
});
const TurnPage = z.object({ data: z.array(z.object({ id: z.string() })), nextCursor: z.string().nullish() });
const Forked = z.object({ thread: z.object({ id: z.string() }) });

/** The turn whose prompt was sent at that time. An older Codex names a turn only where it begins. */
async function findTurn({ conversationId, at, env }: ForkContext): Promise<{ id: string; isPlanning: boolean }> {
  for (const { path } of await findRollouts(codexHome(env), conversationId)) {
    let latest: string | undefined;
    const id = await findRecord(path, '"event_msg"', (record) => {
      latest = InTurn.safeParse(record).data?.payload.turn_id ?? latest;
      return Date.parse(String(record.timestamp)) === at ? latest : undefined;
    });
    if (!id) continue;
    const context = await findRecord(path, id, (record) => WithMode.safeParse(record).data?.payload);
    return { id, isPlanning: context?.collaboration_mode?.mode === 'plan' };
  }
  throw new TurnNotFound();
}

/** The oldest first. */
async function turnIdsOf(server: ServerClient, threadId: string): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | null | undefined;
  do {
    const wanted = { threadId, cursor, sortDirection: 'asc', itemsView: 'notLoaded', limit: 100 };
    const page = TurnPage.parse(await server.call('thread/turns/list', wanted));
    ids.push(...page.data.map(({ id }) => id));
    cursor = page.nextCursor;
  } while (cursor);
  return ids;
}

/** A server of its own makes the fork, and has ended before the tab's resumes it. */
export async function forkCodex(context: ForkContext): Promise<Fork> {
  const { conversationId: threadId, dir, env, args } = context;
  const parsed = parseCodexArguments(args);
  const turn = await findTurn(context);
  const options = [
    // With the folder of the first attempt, Codex would go on working there.
    ...optionWords(parsed, [...FIRST_LAUNCH_ONLY, ...FOLDER]),
    ...(turn.isPlanning && canHaveServer(parsed, { without: [] }) ? [OUR_PLAN] : []),
  ];
  const server = await ServerClient.start(settingsIn(parsed), env, dir);
  try {
    const ids = await turnIdsOf(server, threadId);
    if (!ids.includes(turn.id)) throw new TurnNotFound();
    const lastTurnId = ids[ids.indexOf(turn.id) - 1];
    if (!lastTurnId) return { args: options };
    const { id } = Forked.parse(
      await server.call('thread/fork', { threadId, lastTurnId, cwd: dir, excludeTurns: true }),
    ).thread;
    try {
      // An older server ignores what it does not know, and would fork every turn.
      if ((await turnIdsOf(server, id)).length !== ids.indexOf(turn.id)) throw new TooOldToFork();
    } catch (error) {
      await server.call('thread/delete', { threadId: id }).catch(() => {});
      throw error;
    }
    return { args: ['resume', id, ...options], discard: () => runOnStore(CODEX, ['delete', '--force', id], env) };
  } finally {
    server.close();
    await server.closed;
  }
}
