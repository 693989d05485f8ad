import { appendFile, rm, writeFile } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { readOrEmpty } from '../../system/files/files';
import { parseLine } from '../../system/files/lines';
import type { Environment } from '../../system/processes/environment';
import { holdersOf } from '../../system/processes/open-files';
import type { Description, Family, HistoryStore, StoredConversation, StoreFile } from '../history-store';
import { Glance } from '../jsonl-glance';
import { jsonlTranscript } from '../jsonl-transcript';
import { runOnStore } from '../locate';
import { checkBelonging, restoreFiles } from '../store-files';
import { titleOfPrompt } from '../tool-text';
import { describeEarly, earlyTranscript } from './early-rollouts';
import { CODEX } from './program';
import type { RolloutFile } from './rollout-files';
import { RolloutFiles } from './rollout-files';
import { codexHome, threadOfRollout } from './storage';
import { codexLines, entryOf } from './transcript';
import { typedName } from './user-text';

const NAMES_FILE = 'session_index.jsonl';
const NameLine = z.object({ id: z.string(), thread_name: z.string() });
const TypedCommand = z.object({
  payload: z.object({ type: z.literal('item_completed'), item: z.object({ source: z.literal('user_shell') }) }),
});
const WithModel = z.object({ payload: z.object({ model: z.string() }) });

/** Where a rollout lies while it is not archived, since Codex resumes it from nowhere else. */
function nameInArchive({ path, isEarly, isArchived }: RolloutFile, home: string): string {
  // The first versions had no folder for each day.
  if (isEarly && !isArchived) return relative(home, path).replaceAll(sep, '/');
  return basename(path).replace(/^rollout-(\d+)-(\d+)-(\d+)/, 'sessions/$1/$2/$3/$&');
}

async function describe(
  own: RolloutFile[],
  history: RolloutFile[],
  name: string | undefined,
  isWhole: boolean,
): Promise<Description> {
  const glances = await Promise.all(history.map(({ path, size }) => Glance.at(path, size)));
  const found = (look: (glance: Glance) => string | undefined, among: Glance[]): string | undefined => {
    for (const glance of among) {
      const value = look(glance);
      if (value) return value;
    }
    return undefined;
  };
  const prompt = (record: Record<string, unknown>): string | undefined => {
    const entry = entryOf(record, 0, false);
    return entry?.kind === 'user' ? titleOfPrompt(entry.text) : undefined;
  };
  const command = (record: Record<string, unknown>): string | undefined =>
    TypedCommand.safeParse(record).success ? `!${entryOf(record, 0, true)?.text}` : undefined;
  const { cwd, timestamp, agent_path: task, history_mode: mode } = own[0]?.meta?.payload ?? {};
  const needle = mode === 'paginated' ? '"UserMessage"' : '"user_message"';
  return {
    title:
      typedName(name) ??
      (task && basename(task)) ??
      found((glance) => glance.first(needle, prompt), glances) ??
      found((glance) => glance.first('"user_shell"', command), glances),
    dir: own.at(-1)?.meta?.payload.cwd ?? cwd,
    startedAt: Date.parse(timestamp ?? ''),
    model: found(
      (glance) => glance.last('"model"', (record) => WithModel.safeParse(record).data?.payload.model),
      glances.toReversed(),
    ),
    updatedAt: glances.at(-1)?.lastTime,
    problems: [
      ...(isWhole ? [] : ['Its earlier messages were in a conversation that is gone.']),
      ...(own.every(({ meta }) => meta) ? [] : ['Its first line cannot be read.']),
      ...(glances.at(-1)?.problems ?? []),
    ],
  };
}

function earlyConversation(file: RolloutFile, name: string | undefined): StoredConversation {
  const { threadId, path, size, mtimeMs, isArchived } = file;
  return {
    id: threadId,
    stamp: [name, path, size, mtimeMs].join(' '),
    updatedAt: mtimeMs,
    isArchived: isArchived || undefined,
    async describe() {
      const description = await describeEarly(path, size);
      return { ...description, title: name ?? description.title };
    },
    ...earlyTranscript(path),
  };
}

export class CodexHistory implements HistoryStore {
  readonly keptElsewhere: string;
  private readonly home: string;
  private readonly rollouts: RolloutFiles;

  constructor(private readonly env: Environment) {
    this.home = codexHome(env);
    this.rollouts = new RolloutFiles(this.home);
    this.keptElsewhere = `Codex keeps the prompts in ${join(this.home, 'history.jsonl')}, and its own logs may quote them.`;
  }

  async scan(): Promise<StoredConversation[]> {
    await this.rollouts.refresh();
    const names = new Map((await this.nameLines()).map(({ id, name }) => [id, name]));
    return [...this.rollouts.byThread].map(([id, own]): StoredConversation => {
      const latest = own.at(-1);
      if (latest?.isEarly) return earlyConversation(latest, names.get(id));
      const { stretches, isWhole } = this.rollouts.historyOf(id);
      const history = stretches.map(({ file }) => file);
      const abandoned = own.filter((file) => !history.includes(file)).map((file) => ({ file, endOrdinal: 0 }));
      const all = [...abandoned, ...stretches];
      const paths = all.map(({ file }) => file.path);
      return {
        id,
        parentId: this.rollouts.parentOf(id),
        stamp: [names.get(id), ...paths, ...own.flatMap(({ size, mtimeMs }) => [size, mtimeMs])].join(' '),
        updatedAt: Math.max(...own.map(({ mtimeMs }) => mtimeMs)),
        isArchived: latest?.isArchived,
        describe: () => describe(own, history, names.get(id), isWhole),
        ...jsonlTranscript(
          paths,
          codexLines(id, all, (each) => this.rollouts.originOf(each)),
        ),
      };
    });
  }

  async files({ ids }: Family, scratch: string): Promise<StoreFile[]> {
    await this.rollouts.refresh();
    const own = ids.toReversed().flatMap((id) => this.rollouts.byThread.get(id) ?? []);
    const borrowed = ids
      .flatMap((id) => this.rollouts.historyOf(id).stretches.map(({ file }) => file))
      .filter((file) => !own.includes(file));
    const files: StoreFile[] = [...new Set(borrowed), ...own].map((file) => ({
      name: nameInArchive(file, this.home),
      path: file.path,
      isBorrowed: !own.includes(file) || undefined,
    }));
    const lines = (await this.nameLines()).filter(({ id }) => ids.includes(id));
    if (own.length === 0 || lines.length === 0) return files;
    const path = join(scratch, NAMES_FILE);
    await writeFile(path, lines.map(({ line }) => `${line}\n`).join(''));
    return [...files, { name: NAMES_FILE, path }];
  }

  async obstacle({ ids }: Family): Promise<string | undefined> {
    for (const id of ids) {
      const holders = await holdersOf(join(this.home, 'thread-writer-locks', `${id}.lock`));
      if (!holders || holders.length > 0)
        return `It is open in Codex${holders ? ` (process ${holders.join(', ')})` : ''}.`;
    }
    await this.rollouts.refresh();
    const fork = [...this.rollouts.byThread.values()].flat().find(({ threadId, meta }) => {
      const base = meta?.payload.history_base?.thread_id;
      return base && !ids.includes(threadId) && ids.includes(this.rollouts.fileNamed(base)?.threadId ?? '');
    });
    return fork && `The fork ${fork.threadId} depends on it. Delete that first.`;
  }

  async remove({ ids }: Family): Promise<void> {
    for (const id of ids) {
      // Subagents normally go with their parent.
      await this.rollouts.refresh();
      const own = this.rollouts.byThread.get(id) ?? [];
      for (const { path, isEarly } of own) if (isEarly) await rm(path);
      if (own.some(({ isEarly }) => !isEarly)) await this.run('delete', '--force', id);
    }
  }

  async restore({ ids }: Family, files: StoreFile[]): Promise<void> {
    const rollouts = files.filter(({ name }) => name !== NAMES_FILE);
    const threadOf = (name: string): string | undefined =>
      threadOfRollout(name.replace(/^sessions\/(\d+\/\d+\/\d+\/)?/, ''));
    checkBelonging(rollouts, (name) => name.startsWith('sessions/') && threadOf(name) !== undefined);
    checkBelonging(
      rollouts.filter(({ isBorrowed }) => !isBorrowed),
      (name) => ids.includes(threadOf(name) ?? ''),
    );
    await this.rollouts.refresh();
    const isNeeded = ({ name, isBorrowed }: StoreFile): boolean =>
      !isBorrowed || !this.rollouts.byThread.has(threadOf(name) ?? '');
    await restoreFiles(this.home, rollouts.filter(isNeeded));
    const names = await this.nameLines(files.find(({ name }) => name === NAMES_FILE)?.path ?? '');
    for (const { id, line } of names) if (ids.includes(id)) await appendFile(join(this.home, NAMES_FILE), `${line}\n`);
  }

  setArchived(id: string, isArchived: boolean): Promise<void> {
    return this.run(isArchived ? 'archive' : 'unarchive', id);
  }

  private async nameLines(
    path: string = join(this.home, NAMES_FILE),
  ): Promise<{ id: string; name: string; line: string }[]> {
    return (await readOrEmpty(path)).split('\n').flatMap((line) => {
      const parsed = NameLine.safeParse(parseLine(line)).data;
      return parsed ? { id: parsed.id, name: parsed.thread_name, line } : [];
    });
  }

  private async run(subcommand: string, ...args: string[]): Promise<void> {
    // An older Codex lacks this subcommand, and would take its name for a prompt.
    const help = await runOnStore(CODEX, [subcommand, '--help'], this.env).catch(() => '');
    if (!help.includes(`codex ${subcommand}`)) {
      const version = /\d+\.\d+\S*/.exec(await runOnStore(CODEX, ['--version'], this.env));
      throw new Error(
        `Codex ${version ?? 'here'} is too old: it has no "codex ${subcommand}". To update it: ${CODEX.program.installHint}`,
      );
    }
    await runOnStore(CODEX, [subcommand, ...args], this.env).catch((error: unknown) => {
      throw new Error(`"codex ${subcommand}" failed: ${messageOf(error)}`);
    });
  }
}
