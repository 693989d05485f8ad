import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import type { Home } from '../../system/home/home';
import { entryScript, lastingRuntime } from '../../system/home/runtime';
import { childEnvironment } from '../../system/processes/environment';
import { inNodeMode } from '../../system/processes/node-mode';

/** An agent is not held up for longer. Its tools then get a process of their own. */
const START_MS = 2000;

/** Starts the process that all agents share for their MCP tools, `cli/tool-server.ts`, when it is first needed. */
export class ToolServer {
  private started: Promise<void> | undefined;

  constructor(private readonly home: Home) {}

  /** It never rejects, since everything also works without the server. */
  ready(): Promise<void> {
    // Elsewhere Node cannot watch a named pipe.
    if (process.platform !== 'linux') return Promise.resolve();
    this.started ??= Promise.race([this.start(), delay(START_MS, undefined, { ref: false })]);
    return this.started;
  }

  private async start(): Promise<void> {
    const { home } = this;
    const runtime = await lastingRuntime(home);
    await new Promise((resolve) => {
      const child = spawn(runtime.executable, ['--max-semi-space-size=1', entryScript('tool-server', runtime)], {
        cwd: '/',
        env: inNodeMode(childEnvironment(process.env, { RECTO_HOME: home.root })),
        // It serves its agents on while the app is closed.
        detached: true,
        // The end of its input tells it that the core has gone.
        stdio: ['pipe', 'pipe', 'ignore'],
      });
      const onGone = (): void => {
        this.started = undefined;
        resolve(undefined);
      };
      child.once('error', onGone).once('exit', onGone).stdout.once('data', resolve);
    });
  }
}
