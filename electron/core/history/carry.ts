import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Family, HistoryStore } from '../../agents/history-store';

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
  const ids = new Set([id]);
  for (const parent of ids) for (const each of all) if (each.parentId === parent) ids.add(each.id);
  const family: Family = { ids: [id, ...[...ids].slice(1)], dir: (await root.describe())?.dir ?? '' };
  await mkdir(under, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(under, '.scratch-'));
  try {
    const files = [...(await from.files(family, scratch)), ...((await from.exportForRestore?.(family, scratch)) ?? [])];
    // A transcript that has gone on in both stores stops it. Whatever lies beside a transcript follows that.
    await to.restore(
      family,
      files.map((file) => ({ ...file, isNewer: !/\.jsonl(\.zst)?$/.test(file.name) })),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  if (!(await to.scan(() => {})).some((each) => each.id === id)) throw new Error('Its copy cannot be found there.');
}
