// Runs the user's own `gh` or `glab`, which holds their token, with nobody at the keyboard.
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { childEnvironment, type Environment, homeFolderIn } from '../system/processes/environment';
import { type Finished, findProgram, runToEnd } from '../system/processes/programs';
import { ForgeTrouble } from './forge';

/** The user's own variables in a checkout, which decide the account that the tool uses, and that checkout's folder. */
export interface Tool {
  env: Environment;
  dir: string;
}

const PROGRAMS = {
  gh: { forge: 'GitHub', address: 'https://cli.github.com' },
  glab: { forge: 'GitLab', address: 'https://gitlab.com/gitlab-org/cli' },
};

/** No prompt, pager, colour, debugging output, update check or telemetry. A null removes a variable. */
const UNATTENDED = {
  NO_COLOR: '1',
  CLICOLOR_FORCE: null,
  PAGER: null,
  DEBUG: null,
  GIT_TERMINAL_PROMPT: '0',
  GH_PROMPT_DISABLED: '1',
  GH_PAGER: '',
  GH_FORCE_TTY: null,
  GH_DEBUG: null,
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_NO_EXTENSION_UPDATE_NOTIFIER: '1',
  GH_TELEMETRY: 'false',
  GLAB_NO_PROMPT: '1',
  GLAB_PAGER: '',
  GLAB_DEBUG: null,
  GLAB_DEBUG_HTTP: null,
  GLAB_CHECK_UPDATE: 'false',
  GLAB_SEND_TELEMETRY: 'false',
};

const DEADLINE_MS = 60_000;
const MAX_OUTPUT_BYTES = LIMITS.hostReplyBytes;

/**
 * Gives what the program printed, whatever its exit code. It throws if the program is missing or overruns its deadline.
 * Anything that a person wrote goes in `input`, since other users of the machine can read a command line.
 */
export async function runTool(
  name: keyof typeof PROGRAMS,
  args: string[],
  { env, dir }: Tool,
  { input, timeoutMs = DEADLINE_MS }: { input?: string; timeoutMs?: number } = {},
): Promise<Finished> {
  const { forge, address } = PROGRAMS[name];
  // From the home folder, so that a relative entry in PATH cannot find a program that an agent put in the checkout.
  const file = await findProgram(name, env, homeFolderIn(env));
  if (!file)
    throw new ForgeTrouble(
      'missing',
      `Recto reaches ${forge} through ${name}, which is not on your PATH. Install it from ${address}, then run "${name} auth login".`,
    );
  const finished = await runToEnd(file, args, {
    env: childEnvironment(env, UNATTENDED),
    cwd: dir,
    input,
    timeoutMs,
    maxBytes: MAX_OUTPUT_BYTES,
    isDetached: true,
  });
  if (finished.stdout.length > MAX_OUTPUT_BYTES)
    throw new Refusal(`${forge} sent more than ${formatBytes(MAX_OUTPUT_BYTES)}, which is the most that Recto reads.`);
  if (finished.code === null)
    throw new ForgeTrouble('offline', `${forge} gave no reply: ${name} ${finished.ending}. Check your connection.`);
  return finished;
}
