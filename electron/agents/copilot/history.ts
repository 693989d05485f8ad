import { join } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { listFolder, readOrEmpty } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';
import { isAlive } from '../../system/processes/process-list';
import { FileHistory, type TranscriptFile } from '../file-history';
import type { Description, Family, StoreFile } from '../history-store';
import type { Glance } from '../jsonl-glance';
import type { LineFormat } from '../jsonl-transcript';
import { lenient } from '../reported-values';
import { copilotHome, sessionsFolder, transcriptIn } from './storage';
import { CopilotEvent, copilotLines, entriesOf } from './transcript';

const IN_USE = /(?:^|\/)inuse\.(\d+)\.\w+$/;
const Workspace = z.object({ cwd: lenient(z.string()), name: lenient(z.string()) });
const Start = z.object({ startTime: z.string(), context: z.object({ cwd: z.string() }) });

export class CopilotHistory extends FileHistory<{ at: number }> {
  readonly keptElsewhere: string;

  constructor(env: Environment) {
    super(sessionsFolder(env));
    this.keptElsewhere = `Copilot CLI keeps its own index in ${join(copilotHome(env), 'session-store.db')}, and the prompts in command-history-state.json beside it. A fork keeps its own copy of the earlier messages.`;
  }

  override async files(family: Family): Promise<StoreFile[]> {
    return (await super.files(family)).filter(({ name }) => !IN_USE.test(name));
  }

  /** A killed Copilot leaves its mark behind. */
  async obstacle({ ids: [id] }: Family): Promise<string | undefined> {
    const pids = (await listFolder(join(this.root, id))).map((name) => Number(IN_USE.exec(name)?.[1]));
    const pid = pids.find((each) => each > 0 && isAlive({ pid: each }));
    return pid ? `It is open in Copilot CLI (process ${pid}).` : undefined;
  }

  protected async transcripts(): Promise<TranscriptFile[]> {
    const ids = await listFolder(this.root);
    return ids.map((id) => ({ id, path: transcriptIn(this.root, id), top: join(this.root, id) }));
  }

  protected linesOf(id: string): LineFormat<{ at: number }> {
    return copilotLines(id);
  }

  protected belongs(name: string, id: string): boolean {
    return name.startsWith(`${id}/`);
  }

  protected async describe(glance: Glance, { top }: TranscriptFile): Promise<Description | undefined> {
    const start = glance.first('"session.start"', ({ data }) => Start.safeParse(data).data);
    if (!start) return { problems: ['Its first line is not in a format that Recto knows. Updating Recto may help.'] };
    const prompt = glance.first('"user.message"', (record) => {
      const event = CopilotEvent.safeParse(record).data;
      return event && entriesOf(event, 0).find(({ kind }) => kind === 'user')?.text;
    });
    if (prompt === undefined) return undefined;
    const written = parseYaml(await readOrEmpty(join(top, 'workspace.yaml')), { logLevel: 'silent' });
    const workspace = Workspace.safeParse(written).data;
    return {
      title: workspace?.name ?? prompt,
      dir: workspace?.cwd ?? start.context.cwd,
      startedAt: Date.parse(start.startTime),
      model: glance.last('"assistant.message"', ({ data }) => z.string().safeParse(Object(data).model).data),
    };
  }
}
