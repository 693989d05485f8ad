import type { Check } from '@shared/hosts';
import type { Environment } from '../system/processes/environment';
import { runSystemTool } from '../system/processes/programs';

/** On a Mac, Claude Code keeps its sign-in in the login keychain, which is locked to a program that ssh started. */
export async function checkKeychain(
  env: Environment,
  platform: NodeJS.Platform = process.platform,
  run: typeof runSystemTool = runSystemTool,
): Promise<Check[]> {
  if (platform !== 'darwin' || !env.SSH_CONNECTION || env.CLAUDE_CODE_OAUTH_TOKEN || env.ANTHROPIC_API_KEY) return [];
  const locked: Check = {
    name: 'Keychain',
    status: 'warn',
    detail: 'It is locked over ssh, so Claude Code may say that it is not logged in',
    fix: 'Run "claude setup-token", and export the token as CLAUDE_CODE_OAUTH_TOKEN in the shell’s start-up file on that Mac',
  };
  // This asks only for the keychain's settings, and reads nothing that is kept in it.
  return run('/usr/bin/security', ['show-keychain-info']).then(
    () => [],
    () => [locked],
  );
}
