// A run's own process: runner ID. It holds the timer, and outlives the window and the command that started it.

import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { messageOf } from '@shared/errors';
import { headlessAgent } from '../../agents/registry';
import { logError, logTo } from '../../system/files/log';
import { watchPath } from '../../system/files/watch';
import { Home } from '../../system/home/home';
import { runHook } from '../../system/home/hooks';
import { readSettings } from '../../system/home/read-settings';
import { childEnvironment } from '../../system/processes/environment';
import { releaseChromiumDescriptors } from '../../system/processes/inherited';
import { Run } from '../runs/run';
import { RunFiles } from '../runs/run-files';
import { publishResult } from './result-page';

async function main(): Promise<void> {
  releaseChromiumDescriptors();
  const home = new Home();
  logTo(home.path('logs', 'runs.log'));
  process.on('uncaughtException', logError);
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());

  // `startRun` closes our input once it has written the record.
  await text(process.stdin);
  const files = new RunFiles(home, process.argv[2] ?? '');
  const record = await files.read();
  if (!record) return;
  const lookForStop = (): void => void (existsSync(files.file('stop')) && stop.abort());
  watchPath(files.root, lookForStop);
  lookForStop();

  const { id, options, title } = record;
  const env = childEnvironment(process.env);
  const agent = headlessAgent(options.agent);
  const headless = await agent.headless({ runId: id, options, env });
  const services = { files, agent, headless, dir: options.dir, env, stop: stop.signal };
  const run = new Run(record, services, (summary, result) => publishResult(home, summary, result));
  const result = await run.complete();
  const { hooks } = await readSettings(home);
  const event = { event: 'runFinished', title, agent: options.agent, dir: options.dir, ...result } as const;
  await runHook(hooks, event, home, env).catch((error: unknown) => run.step(messageOf(error)));
}

void main()
  .catch(logError)
  .then(() => process.exit());
