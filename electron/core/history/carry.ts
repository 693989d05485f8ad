import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Family, type HistoryStore, subagentsOf } from '../../agents/history-store';

/** Copies a conversation and its subagents to another store of the same agent, and leaves the original as it is. */
export async function carryConversation(
  id: string,
  from: HistoryStore,
  to: HistoryStore,
  under: string,
): Promise<void> {
  const problems: string[] = [];
  const all = await from.scan((problem) => problems.push(problem));
  const root = all.find((each) => each.id === id);
  if (!root) throw new Error(problems[0] ?? `Its agent has no record of the conversation ${id}.`);
  const family: Family = {
    ids: [id, ...subagentsOf(root, all).map((each) => each.id)],
    dir: (await root.describe())?.dir ?? '',
  };
  await mkdir(under, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(under, '.scratch-'));
  try {
    const files = [...(await from.files(family, scratch)), ...((await from.exportForRestore?.(family, scratch)) ?? [])];
    // A transcript only ever grows, so one that has gone on in both stores stops it.
    await to.restore(
      family,
      files.map((file) => ({ ...file, mayBeRewritten: !/\.jsonl(\.zst)?$/.test(file.name) })),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  if (!(await to.scan(() => {})).some((each) => each.id === id)) throw new Error('Its copy cannot be found there.');
}
