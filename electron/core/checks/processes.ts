// The core's end of the processes that run `check-process.ts`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { createInterface } from 'node:readline';
import type { Home } from '../../system/home/home';
import { entryScript } from '../../system/home/runtime';
import { childEnvironment, startEnvironment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';
import type { Job, Report } from './job';

const SPARE_MS = 5000;

interface CheckProcess {
  give(job: Job): void;
  stop(): void;
  /** Undefined if the process ended without a word. */
  said: Promise<Report | undefined>;
}

export class CheckProcesses {
  private spare: CheckProcess | undefined;

  constructor(private readonly home: Home) {}

  /** Starts one ahead of need, since that takes longer than all else that comes before a check. */
  warmUp(): void {
    if (this.spare) return;
    const spare = this.start();
    this.spare = spare;
    const drop = (): void => {
      if (this.spare === spare) this.take().stop();
    };
    setTimeout(drop, SPARE_MS).unref();
    void spare.said.then(drop);
  }

  take(): CheckProcess {
    const taken = this.spare ?? this.start();
    this.spare = undefined;
    return taken;
  }

  private start(): CheckProcess {
    const child = spawn(process.execPath, [entryScript('check')], {
      cwd: homedir(),
      env: inNodeMode(childEnvironment(startEnvironment, { RECTO_HOME: this.home.root })),
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    child.stdin.on('error', () => {});
    const said = new Promise<Report | undefined>((resolve) => {
      createInterface({ input: child.stdout }).on('line', (line) => resolve(JSON.parse(line)));
      const giveUp = (): void => resolve(undefined);
      once(child, 'close').then(giveUp, giveUp);
    });
    return {
      give: (job) => void child.stdin.write(`${JSON.stringify(job)}\n`),
      stop: () => void child.stdin.end(),
      said,
    };
  }
}
