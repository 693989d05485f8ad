import { join } from 'node:path';
import { quoteWord } from '@shared/quote';
import skill from '../../../resources/agents/skill.md?raw';
import { writeIfChanged } from '../../system/files/atomic-file';
import type { SessionContext } from '../agent';
import { hookShellOf } from './hook-shell';

/** About as long as its timer can count: an ask waits for as long as the user is away. */
const ASK_SECONDS = 2_000_000;

/** Writes the plugin that carries our hooks and skill, and returns its folder. */
export async function writePlugin({ exchange, env }: SessionContext): Promise<string> {
  const { home, agentFolder } = exchange;
  const shell = await hookShellOf(env);
  const folder = join(agentFolder, 'plugin');
  const hook = (kind: string): object => ({
    type: 'command',
    command: shell.hookLine(home, kind, agentFolder),
  });
  const wake = { asyncRewake: true, rewakeSummary: 'Answer from the Recto pane', rewakeMessage: 'Recto:' };
  const hooks = {
    SessionStart: [{ hooks: [hook('start')] }],
    PermissionRequest: [{ hooks: [{ ...hook('ask'), timeout: ASK_SECONDS }] }],
    // Claude Code tests the matcher and the `if` itself, so other tool calls start no process.
    PreToolUse: [
      { matcher: 'mcp__recto__get_answers|mcp__recto__publish_page', hooks: [hook('call')] },
      { matcher: 'Bash', hooks: [{ ...hook('call'), if: 'Bash(*webpane*)' }] },
    ],
    FileChanged: [{ hooks: [{ ...hook('bell'), ...wake }] }],
  };
  await Promise.all([
    writeIfChanged(join(folder, '.claude-plugin', 'plugin.json'), JSON.stringify({ name: 'recto' })),
    writeIfChanged(join(folder, 'hooks', 'hooks.json'), JSON.stringify({ hooks })),
    writeIfChanged(join(folder, 'skills', 'pages', 'SKILL.md'), skill),
    // Claude Code puts this folder on the PATH of its commands, whatever the user's shell does to ours.
    writeIfChanged(
      join(folder, 'bin', 'webpane'),
      `#!/bin/sh\nexec ${quoteWord(home.shLauncher('webpane'))} "$@"\n`,
      0o700,
    ),
  ]);
  return folder;
}
