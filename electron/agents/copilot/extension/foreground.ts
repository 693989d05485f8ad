import { join } from 'node:path';
import { listFolder } from '../../../system/files/files';
import { LineTail } from '../../../system/files/line-tail';

const SWITCH = /\] Registering foreground session: (\S+)$/;

/** Which of a tab's conversations is on screen. Only Copilot's log tells of a switch in its sidebar. */
export class Foreground {
  private log: LineTail | undefined;
  private id: string | undefined;

  constructor(private readonly logs: string) {}

  /** Undefined if the log does not say, as when the user has turned it down. */
  async read(): Promise<string | undefined> {
    for (const line of (await this.log?.read()) ?? []) this.id = SWITCH.exec(line)?.[1] ?? this.id;
    return this.id;
  }

  async find(): Promise<void> {
    const ending = `-${process.env.COPILOT_EXTENSION_PARENT_PID}.log`;
    const name = (await listFolder(this.logs))
      .filter((each) => each.endsWith(ending))
      .sort()
      .at(-1);
    if (name) this.log = new LineTail(join(this.logs, name));
  }
}
