// OpenCode's own fork stays in the original's folder, and needs a server on a port. An import joins the folder that it
// is made in, so the fork is an export, cut short and given new ids.
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../system/files/files';
import { optionWords } from '../arguments';
import { FORK_TIMEOUT_MS, type Fork, type ForkContext, TurnNotFound } from '../fork';
import { runOnStore } from '../locate';
import { FIRST_LAUNCH_ONLY, parseOpencodeArguments } from './arguments';
import { OPENCODE } from './program';
import { Part } from './transcript';

/** An id ends in so many random characters. The time before them keeps messages and parts in order. */
const RANDOM_CHARACTERS = 14;

const Message = z.object({
  info: z.looseObject({
    id: z.string(),
    role: z.string(),
    agent: z.string().optional(),
    time: z.looseObject({ created: z.number() }),
  }),
  parts: z.array(z.looseObject({ id: z.string(), type: z.string() })),
});
type Message = z.infer<typeof Message>;
const Export = z.object({ info: z.looseObject({ id: z.string() }), messages: z.array(Message) });

function isPromptAt({ info, parts }: Message, at: number): boolean {
  const times = [info.time.created, ...parts.map((part) => Part.safeParse(part).data?.time?.start)];
  return info.role === 'user' && times.includes(at);
}

function newIdLike(id: string): string {
  return id.slice(0, -RANDOM_CHARACTERS) + randomBytes(RANDOM_CHARACTERS / 2).toString('hex');
}

/** The export of a new session with these messages. */
function copyOf(session: z.infer<typeof Export>['info'], id: string, dir: string, kept: Message[]): string {
  const { revert: _revert, share: _share, summary: _summary, cost: _cost, tokens: _tokens, ...info } = session;
  // A patch names the original's files, which an /undo in the fork would then change.
  const messages = kept.map((each) => ({ ...each, parts: each.parts.filter(({ type }) => type !== 'patch') }));
  const newIds = new Map<unknown, string>([[session.id, id]]);
  for (const each of messages.flatMap((message) => [message.info, ...message.parts]))
    newIds.set(each.id, newIdLike(each.id));
  const time = { created: Date.now(), updated: Date.now() };
  const copy = { info: { ...info, directory: dir, time }, messages };
  return JSON.stringify(copy, (_key, value: unknown) => newIds.get(value) ?? value);
}

export async function forkOpencode({ conversationId, at, dir, env, args }: ForkContext): Promise<Fork> {
  // With --pure no plugin of the project's is run.
  const run = (words: string[], more: { cwd?: string; outputFile?: string } = {}): Promise<string> =>
    runOnStore(OPENCODE, [...words, '--pure'], env, { ...more, timeoutMs: FORK_TIMEOUT_MS });
  const scratch = await mkdtemp(join(tmpdir(), 'recto-fork-'));
  try {
    const path = join(scratch, 'session.json');
    // To a file: in a pipe, OpenCode can cut its own output short.
    await run(['export', conversationId], { outputFile: path });
    const exported = await readJson(path, Export);
    if (!exported) throw new Error('Its export of the conversation could not be read.');
    const cut = exported.messages.findIndex((message) => isPromptAt(message, at));
    if (cut < 0) throw new TurnNotFound();
    const agent = exported.messages[cut]?.info.agent;
    const options = [
      ...optionWords(parseOpencodeArguments(args), [...FIRST_LAUNCH_ONLY, '--agent', '--port']),
      ...(agent ? [`--agent=${agent}`] : []),
    ];
    if (cut === 0) return { args: options };

    const id = newIdLike(conversationId);
    const discard = (): Promise<string> => run(['session', 'delete', id]);
    await writeFile(path, copyOf(exported.info, id, dir, exported.messages.slice(0, cut)));
    await run(['import', path], { cwd: dir }).catch(async (error: unknown) => {
      await discard().catch(() => {});
      throw error;
    });
    return { args: [...options, '--session', id], discard };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
