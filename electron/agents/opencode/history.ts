import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { exists, isInside, readJson } from '../../system/files/files';
import { childEnvironment, type Environment, homeFolderIn } from '../../system/processes/environment';
import { holdersOf } from '../../system/processes/open-files';
import { processDetails } from '../../system/processes/process-details';
import { type ProgramOptions, runProgram } from '../../system/processes/programs';
import type { Family, HistoryStore, StoredConversation, StoreFile } from '../history-store';
import { runOnStore } from '../locate';
import { checkBelonging, filesUnder, restoreFiles } from '../store-files';
import { dataFolder, type OpencodeDatabase, openDatabase } from './database';
import { JsonStorage } from './json-storage';
import { OPENCODE } from './program';

const WithInfo = z.object({ info: z.object({ id: z.string() }) });
const Export = WithInfo.extend({ messages: z.array(WithInfo) });
const COMMAND_TIMEOUT_MS = 600_000;

export class OpencodeHistory implements HistoryStore {
  readonly keptElsewhere: string;
  private readonly root: string;
  private readonly database: OpencodeDatabase;
  private readonly older: JsonStorage;

  constructor(private readonly env: Environment) {
    this.root = dataFolder(env);
    this.database = openDatabase(env);
    this.older = new JsonStorage(this.root);
    const state = env.XDG_STATE_HOME || join(homeFolderIn(env), '.local', 'state');
    this.keptElsewhere = `OpenCode keeps the prompts in ${join(state, 'opencode', 'prompt-history.jsonl')}, and its snapshots of the project's files.`;
  }

  async scan(report: (problem: string) => void): Promise<StoredConversation[]> {
    const all = await this.older.conversations();
    try {
      all.push(...this.database.conversations());
    } catch (error) {
      report(`OpenCode's database ${this.database.path} cannot be read: ${messageOf(error)}.`);
    }
    // OpenCode moved its older files into the database, so where both have a session, the database's is current.
    return [...new Map(all.map((each) => [each.id, each])).values()];
  }

  async files({ ids }: Family, scratch: string): Promise<StoreFile[]> {
    if (ids.some((id) => this.database.belongsToSecond(id)))
      throw new Error('OpenCode 2 keeps it, and Recto cannot restore to that. Export it as Markdown or a web page.');
    const files: StoreFile[] = [];
    for (const id of ids.toReversed()) {
      files.push(...(await filesUnder(this.root, await this.older.pathsOf(id))));
      if (!this.database.has(id)) continue;
      const path = join(scratch, `${id}.jsonl`);
      await writeFile(path, this.database.rows(id));
      files.push({ name: `rows/${id}.jsonl`, path });
    }
    return files;
  }

  async exportForRestore({ ids }: Family, scratch: string): Promise<StoreFile[]> {
    const files: StoreFile[] = [];
    for (const id of ids.filter((each) => this.database.has(each))) {
      const path = join(scratch, `${id}.json`);
      const expected = this.database.messageIds(id).length;
      // To a file: in a pipe, OpenCode can cut its own output short.
      await this.run(['export', id], { outputFile: path });
      if (((await readJson(path, Export))?.messages.length ?? -1) < expected)
        throw new Error(`OpenCode's export of ${id} is not whole.`);
      files.push({ name: `exports/${id}.json`, path });
    }
    return files;
  }

  /** An OpenCode outside Recto does not say which session it shows, so one that could be showing this counts. */
  async obstacle({ ids, dir }: Family, knownTabs: string[]): Promise<string | undefined> {
    const holders = await holdersOf(this.database.path);
    if (!holders) {
      const running = await runProgram('tasklist', ['/fi', 'imagename eq opencode.exe'], {
        env: childEnvironment(this.env),
      });
      return /opencode\.exe/i.test(running) ? 'OpenCode is running, and may have it open.' : undefined;
    }
    const withVariable = await processDetails.readVariables();
    const inKnownTabs = knownTabs.flatMap((tab) => withVariable(`RECTO_SESSION=${tab}`));
    for (const pid of holders) {
      const [words, folder] = await Promise.all([
        processDetails.commandLineOf(pid),
        processDetails.workingFolderOf(pid),
      ]);
      // Our own history process, or another `recto`.
      if (words[0] === process.execPath || words.join(' ').includes('--type=utility')) continue;
      if (words.some((word) => ids.some((id) => word.includes(id)))) return `It is open in OpenCode (process ${pid}).`;
      const hasPlugin = !words.includes('--pure') && !words.includes('--mini');
      const isKnown = hasPlugin && inKnownTabs.includes(pid);
      const isNear =
        !folder || isInside(folder, dir) || isInside(dir, folder) || words.includes('serve') || words.includes('web');
      if (isNear && !isKnown) return `OpenCode (process ${pid}) is running for this folder, and may have it open.`;
    }
    return undefined;
  }

  async remove({ ids }: Family): Promise<void> {
    // Subagents normally go with their parent.
    for (const id of ids) if (this.database.has(id)) await this.run(['session', 'delete', id]);
    for (const id of ids)
      for (const path of (await this.older.pathsOf(id)).toReversed()) await rm(path, { recursive: true });
  }

  async restore({ ids, dir }: Family, files: StoreFile[]): Promise<void> {
    const older = files.filter(({ name }) => !/^(rows|exports)\//.test(name));
    const messages = older.flatMap(({ name }) => /^storage\/message\/[^/]+\/(.+)\.json$/.exec(name)?.[1] ?? []);
    checkBelonging(older, (name) => {
      const [top, ...parts] = name.replace(/\.json$/, '').split('/');
      return (
        top === 'storage' &&
        (parts[0] === 'part' ? messages.includes(parts[1] ?? '') : ids.some((id) => parts.includes(id)))
      );
    });
    const isMoved = files.some((file) => file.mayBeRewritten);
    if (this.database.has(ids[0]) && !isMoved) throw new Error(`OpenCode already has ${ids[0]}. Nothing was restored.`);
    // The parent last, so that a restore that fails halfway can be repeated.
    const imports = ids.toReversed().flatMap((id) => {
      const file = files.find(({ name }) => name === `exports/${id}.json`);
      return file && (isMoved || !this.database.has(id)) ? { id, path: file.path } : [];
    });
    for (const { id, path } of imports) await this.checkExport(id, path);
    await restoreFiles(this.root, older);
    // An imported session joins the project of the folder that it is imported in.
    for (const { path } of imports) await this.run(['import', path], { cwd: (await exists(dir)) ? dir : undefined });
  }

  /** An import adds to the messages that are there, so two conversations that have parted would be mixed into one. */
  private async checkExport(id: string, path: string): Promise<void> {
    const exported = await readJson(path, Export);
    if (exported?.info.id !== id) throw new Error(`The archive's export of ${id} is of another session.`);
    const coming = new Set(exported.messages.map(({ info }) => info.id));
    if (this.database.has(id) && this.database.messageIds(id).some((each) => !coming.has(each)))
      throw new Error(`${id} is already there, with messages that this copy lacks. Nothing was changed.`);
  }

  private async run(args: string[], options?: Pick<ProgramOptions, 'cwd' | 'outputFile'>): Promise<void> {
    await runOnStore(OPENCODE, args, this.env, { ...options, timeoutMs: COMMAND_TIMEOUT_MS }).catch(
      (error: unknown) => {
        throw new Error(`"opencode ${args[0]}" failed: ${messageOf(error)}`);
      },
    );
  }
}
