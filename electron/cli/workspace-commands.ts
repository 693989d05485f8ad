import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { describeCommand } from '@shared/workspace';
import type { Command } from 'commander';
import { AgentRegistry } from '../agents/registry';
import { Home } from '../system/home/home';
import { readSettings } from '../system/home/read-settings';
import { childEnvironment, type Environment } from '../system/processes/environment';
import type { Writer } from '../writer/writer';
import { callApp, viewer } from './app-client';
import { printJson, printTable, printText, type Reporting, warn } from './program';

async function check(dir: string, { json }: Reporting): Promise<void> {
  const [{ requirePlan }, { YamlError }] = await Promise.all([
    import('../core/workspaces/plan'),
    import('../core/workspaces/yaml-file'),
  ]);
  const { customAgents } = await readSettings(new Home());
  const plan = await requirePlan(resolve(dir), new AgentRegistry(() => customAgents)).catch(async (error: unknown) => {
    if (json && error instanceof YamlError) await printJson({ ok: false, problems: error.problems });
    throw error;
  });
  // Not an error: `before` may make it.
  for (const each of plan.sessions) if (!existsSync(each.dir)) warn(`The folder ${each.dir} does not exist.`);
  if (json) return printJson({ ok: true, ...plan, sessions: plan.sessions.map(({ key: _key, ...rest }) => rest) });
  printText(`${plan.files.join(' and ')}: no problems`);
  const sessions = plan.sessions.map((each) => [
    each.title ?? '',
    describeCommand(each),
    relative(plan.root, each.dir) || '.',
  ]);
  const lines = Object.entries({ before: plan.before, ...plan.worktree, check: plan.check }).flatMap(([key, line]) =>
    line ? [[key, line, '.']] : [],
  );
  printTable([...lines, ...sessions]);
}

/** This command works with no app running. */
async function ownWriter(): Promise<Writer> {
  const [{ Writer }, { Snapshots }] = await Promise.all([import('../writer/writer'), import('../git/snapshots')]);
  const home = new Home();
  const environmentIn = async (): Promise<Environment> => childEnvironment(process.env);
  const snapshots = new Snapshots(home.path('snapshots'), environmentIn);
  const trash = (): Promise<void> => Promise.reject(new Error('This command has no trash.'));
  return new Writer({ folder: home.path('writes'), snapshots, environmentIn, trash, warn });
}

async function importTmuxIde(dir: string, { write = false, json }: Reporting & { write?: boolean }): Promise<void> {
  const conversion = await (await import('../core/workspaces/tmux-ide')).importTmuxIde(
    resolve(dir),
    write ? await ownWriter() : undefined,
  );
  if (json) return printJson({ ...conversion, written: write });
  const { files, dropped } = conversion;
  const lines = [
    ...files.map(({ path, text }) => (write ? `Wrote ${path}` : `# ${path}\n${text}`)),
    ...dropped.map(({ file, line, key }) => `# Not carried over: ${key} (${basename(file)}:${line})`),
    ...(write ? [] : ['# This is a preview. Add --write to save it.']),
  ];
  printText(lines.join('\n'));
}

async function up(dir: string, { json }: Reporting): Promise<void> {
  const result = await callApp('workspaces.up', { dir: resolve(dir), viewer }, { start: 'core' });
  if (!result)
    throw new Error(
      'The workspace file’s commands are new or have changed. They start once you agree to them in the window.',
    );
  await (json
    ? printJson(result)
    : console.log(`Started ${result.started.length}; ${result.running.length} already running.`));
}

export function addWorkspaceCommands(program: Command): void {
  const workspace = program.command('workspace').description('work with .recto/workspace.yml');
  const about = (name: string): Command =>
    workspace.command(name).argument('[dir]', 'look from this folder upwards', '.').option('--json', 'as JSON');
  about('check').description('read the file, and say what it would start').action(check);
  about('import')
    .description('convert a tmux-ide workspace')
    .option('--write', 'save it, and not only show it')
    .action(importTmuxIde);
  about('up').description('start the sessions that are not running').action(up);
  workspace
    .command('schema')
    .description('print the file’s JSON Schema')
    .action(async () =>
      console.log(JSON.stringify((await import('../core/workspaces/workspace-schema')).workspaceJsonSchema(), null, 2)),
    );
}
