import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import { isId } from '@shared/ids';
import { z } from 'zod';
import { listFolder, parseJson, readJson } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';
import { isAlive } from '../../system/processes/process-list';
import type { Description, Family, HistoryStore, StoredConversation, StoreFile } from '../history-store';
import { Glance } from '../jsonl-glance';
import { jsonlTranscript } from '../jsonl-transcript';
import { lenient } from '../reported-values';
import { checkBelonging, filesUnder, restoreFiles } from '../store-files';
import { titleOfPrompt } from '../tool-text';
import { LooseSubagents, SUBAGENT_FILE } from './loose-subagents';
import { configFolder } from './storage';
import { claudeLines, entriesOf, MessageRecord, modelOf } from './transcript';
import { isCommand } from './user-text';

const Titled = z.object({
  customTitle: z.string().optional(),
  aiTitle: z.string().optional(),
  description: z.string().optional(),
});
const LiveProcess = z.object({ pid: z.int().positive(), sessionId: z.string(), procStart: lenient(z.string()) });

/** A file of a few bytes that may be missing. */
function readTitles(path: string): z.infer<typeof Titled> | undefined {
  return existsSync(path) ? parseJson(readFileSync(path, 'utf8'), Titled) : undefined;
}

/** The first prompt, or else the first command that says something of the conversation. */
function firstWords(glance: Glance, isSubagent: boolean): string | undefined {
  const commands: string[] = [];
  const prompt = glance.first('"user"', (raw) => {
    const record = MessageRecord.safeParse(raw).data;
    // Early versions kept a subagent's messages in its parent's file.
    const entries = record?.type === 'user' && (isSubagent || !record.isSidechain) ? entriesOf(record, 0) : [];
    commands.push(...entries.filter(isCommand).map(({ text }) => text));
    return entries.find(({ kind }) => kind === 'user')?.text;
  });
  return prompt ? titleOfPrompt(prompt) : (commands.find((command) => command !== '/clear') ?? commands[0]);
}

async function describe(path: string, size: number, isSubagent: boolean): Promise<Description | undefined> {
  const glance = await Glance.at(path, size);
  const opening = glance.first('"user"', (record) => (record.type === 'user' ? record : undefined));
  if (!opening && glance.isSmall && (size === 0 || glance.first('"type"', () => true)) && glance.problems.length === 0)
    return undefined;

  const stem = path.slice(0, -'.jsonl'.length);
  const titled = (kind: string, key: 'customTitle' | 'aiTitle'): string | undefined =>
    glance.last(`"${kind}"`, (record) => Titled.safeParse(record).data?.[key], true);
  return {
    title:
      titled('custom-title', 'customTitle') ??
      readTitles(join(stem, 'custom-title.json'))?.customTitle ??
      titled('ai-title', 'aiTitle') ??
      glance.first('"ai-title"', (record) => Titled.safeParse(record).data?.aiTitle, true) ??
      readTitles(`${stem}.meta.json`)?.description ??
      firstWords(glance, isSubagent),
    dir: z.string().safeParse(opening?.cwd).data,
    startedAt: Date.parse(String(opening?.timestamp)),
    model: glance.last('"assistant"', (record) => {
      const parsed = MessageRecord.safeParse(record).data;
      return parsed && modelOf(parsed);
    }),
    updatedAt: glance.lastTime,
    problems: opening ? glance.problems : ['No message in it can be read.'],
  };
}

function conversationAt(path: string, id: string, parentId?: string): StoredConversation[] {
  const entry = statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false });
  if (!entry || !isId(id)) return [];
  const { size, mtimeMs, ctimeMs } = entry;
  const stamp = `${path} ${size} ${ctimeMs}`;
  return [
    {
      id,
      parentId,
      stamp,
      updatedAt: mtimeMs,
      describe: () => describe(path, size, parentId !== undefined),
      ...jsonlTranscript([path], claudeLines(parentId !== undefined)),
    },
  ];
}

function subagentId(parentId: string, path: string): string {
  return `${parentId}_${basename(path, '.jsonl')}`;
}

async function conversationsIn(project: string, loose: LooseSubagents): Promise<StoredConversation[]> {
  const names = new Set(readdirSync(project));
  const beside = await loose.byParent(project, names);
  return [...names].flatMap((name) => {
    const id = /^(?!agent-)(.+)\.jsonl$/.exec(name)?.[1];
    if (!id) return [];
    const folder = join(project, id, 'subagents');
    const files = names.has(id) && existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    const inside = files.filter((file) => SUBAGENT_FILE.test(basename(file))).map((file) => join(folder, file));
    const subagents = [...(beside.get(id) ?? []), ...inside].flatMap((path) =>
      conversationAt(path, subagentId(id, path), id),
    );
    return [...conversationAt(join(project, name), id), ...subagents];
  });
}

export class ClaudeHistory implements HistoryStore {
  readonly keptElsewhere: string;
  private readonly root: string;
  private readonly loose = new LooseSubagents();

  constructor(env: Environment) {
    this.root = configFolder(env);
    this.keptElsewhere = `Claude Code keeps the prompts in ${join(this.root, 'history.jsonl')} and long pastes in paste-cache beside it. A fork keeps its own copy of the earlier messages.`;
  }

  async scan(report: (problem: string) => void): Promise<StoredConversation[]> {
    const inProjects: StoredConversation[][] = [];
    for (const project of await this.projects()) {
      try {
        inProjects.push(await conversationsIn(project, this.loose));
      } catch (error) {
        if (codeOf(error) !== 'ENOTDIR') report(`${project} cannot be read: ${messageOf(error)}`);
      }
    }
    const found = inProjects.flat();
    // A transcript may have been copied to another project. Keep the copy in which the conversation went on.
    return [...new Map(found.sort((a, b) => a.updatedAt - b.updatedAt).map((each) => [each.id, each])).values()];
  }

  async files({ ids: [id] }: Family): Promise<StoreFile[]> {
    return filesUnder(this.root, await this.pathsOf(id));
  }

  async obstacle({ ids: [id] }: Family): Promise<string | undefined> {
    const folder = join(this.root, 'sessions');
    for (const name of await listFolder(folder)) {
      const live = name.endsWith('.json') ? await readJson(join(folder, name), LiveProcess) : undefined;
      // A killed Claude Code leaves its file behind.
      if (live?.sessionId === id && isAlive({ pid: live.pid, started: live.procStart }))
        return `It is open in Claude Code (process ${live.pid}).`;
    }
    return undefined;
  }

  /** Claude Code has no command that deletes one conversation. */
  async remove({ ids: [id] }: Family): Promise<void> {
    for (const path of (await this.pathsOf(id)).toReversed()) await rm(path, { recursive: true, force: true });
  }

  async restore({ ids }: Family, files: StoreFile[]): Promise<void> {
    const [id] = ids;
    const own = new RegExp(`^(projects/[^/]+|file-history|session-env)/${id}(\\.jsonl$|/)`);
    const isSubagent = (name: string): boolean =>
      /^projects\/[^/]+\/agent-[^/]*\.jsonl$/.test(name) && ids.includes(subagentId(id, name));
    checkBelonging(files, (name) => own.test(name) || isSubagent(name));
    await restoreFiles(this.root, files);
  }

  private async projects(): Promise<string[]> {
    const folder = join(this.root, 'projects');
    return (await listFolder(folder)).sort().map((name) => join(folder, name));
  }

  /** The transcript comes last, so that a restore that fails halfway shows no broken conversation. */
  private async pathsOf(id: string): Promise<string[]> {
    const projects = await this.projects();
    const folders = [join(this.root, 'file-history'), join(this.root, 'session-env'), ...projects];
    const transcripts = projects.map((project) => join(project, `${id}.jsonl`)).filter(existsSync);
    const subagents: string[] = [];
    for (const project of transcripts.map(dirname))
      subagents.push(...((await this.loose.byParent(project, readdirSync(project))).get(id) ?? []));
    return [...folders.map((folder) => join(folder, id)).filter(existsSync), ...subagents, ...transcripts];
  }
}
