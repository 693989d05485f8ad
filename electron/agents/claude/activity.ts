import { join } from 'node:path';
import type { Activity } from '@shared/session';
import { z } from 'zod';
import { listFolder, parseJson, readJson } from '../../system/files/files';
import { LineTail } from '../../system/files/line-tail';
import { watchPath } from '../../system/files/watch';
import { describeCall, openingOf, progressOf, type Todo } from '../activity';
import { lenient } from '../reported-values';

const TASKS_READ = 200;
/** Most lines are requests and results, and can be huge. Their start tells us not to parse them. */
const WANTED = /^\{"parentUuid".{0,600}?("role":"assistant"|"subtype":"turn_duration")/;

const Block = z.object({
  type: z.string(),
  text: lenient(z.string()),
  name: lenient(z.string()),
  input: z.unknown().optional(),
});
const Line = z.object({ isSidechain: lenient(z.boolean()), message: lenient(z.object({ content: z.array(Block) })) });
const Task = z.object({ subject: z.string(), activeForm: lenient(z.string()), status: z.string() });
const WrittenList = z.object({
  todos: z.array(z.object({ content: z.string(), activeForm: lenient(z.string()), status: z.string() })),
});

/** Follows one conversation's transcript and task list, for what it is doing and what it last said. */
export class ClaudeActivity {
  current: Activity = {};
  private readonly tail: LineTail;
  private readonly stops: (() => void)[];
  private areTasksStale = true;

  constructor(
    transcript: string,
    private readonly tasksFolder: string,
    changed: () => void,
  ) {
    this.tail = new LineTail(transcript);
    this.stops = [
      watchPath(transcript, changed),
      watchPath(tasksFolder, () => {
        this.areTasksStale = true;
        changed();
      }),
    ];
  }

  async refresh(): Promise<void> {
    for (const text of await this.tail.read()) {
      const line = WANTED.test(text) ? parseJson(text, Line) : undefined;
      if (!line || line.isSidechain) continue;
      if (!line.message) this.note({ doing: undefined });
      for (const block of line.message?.content ?? []) this.readBlock(block);
    }
    if (this.areTasksStale) await this.readTasks();
  }

  dispose(): void {
    for (const stop of this.stops) stop();
  }

  private readBlock({ type, text, name = '', input }: z.infer<typeof Block>): void {
    if (type === 'text' && text?.trim()) this.note({ said: openingOf(text), doing: undefined });
    if (type !== 'tool_use') return;
    // Versions without the task tools write the whole list in one call.
    const written = name === 'TodoWrite' && WrittenList.safeParse(input).data;
    if (written)
      this.noteTodos(written.todos.map(({ content, activeForm = content, status }) => ({ text: activeForm, status })));
    else if (/^Task(Create|Update)$/.test(name)) this.areTasksStale = true;
    else this.note({ doing: describeCall(name, input) });
  }

  private async readTasks(): Promise<void> {
    this.areTasksStale = false;
    const names = await listFolder(this.tasksFolder);
    const files = names.filter((name) => name.endsWith('.json')).slice(0, TASKS_READ);
    const tasks = await Promise.all(files.map((name) => readJson(join(this.tasksFolder, name), Task)));
    if (names.length > 0)
      this.noteTodos(
        tasks.flatMap((task) => (task ? { text: task.activeForm ?? task.subject, status: task.status } : [])),
      );
  }

  private noteTodos(list: Todo[]): void {
    this.note({ todos: progressOf(list) });
  }

  private note(change: Activity): void {
    this.current = { ...this.current, ...change };
  }
}
