import { isId } from '@shared/ids';
import { findOption, names, type OptionTable, type ParsedArguments, parseArguments } from '../arguments';

const OPTIONS: OptionTable = {
  none: names(`--strict-config --cloud --oss --approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo
    --full-auto --dangerously-bypass-hook-trust --worktree --search --no-alt-screen --no-daemon -h --help -V --version
    --last --all --include-non-interactive --json --skip-git-repo-check --ephemeral`),
  one: names(`-c --config --enable --disable --remote --remote-auth-token-env --env -m --model --local-provider
    -p --profile -s --sandbox -C --cd --add-dir -a --ask-for-approval`),
  many: names('-i --image'),
};

/** Options that act once, and are left out when the session is launched again. */
export const FIRST_LAUNCH_ONLY = names('--last --all --include-non-interactive -i --image --worktree');

export interface CodexArguments extends ParsedArguments {
  subcommand?: 'resume' | 'fork';
  /** Whether the thread lives in a server elsewhere, with no files on this machine. */
  isRemote: boolean;
  /** The first message. It is not among the positionals. */
  prompt?: string;
}

export function parseCodexArguments(args: string[]): CodexArguments {
  const parsed = parseArguments(args, OPTIONS);
  const isRemote = Boolean(findOption(parsed, '--remote', '--cloud'));
  const beforeDashes = parseArguments(args.slice(0, args.includes('--') ? args.indexOf('--') : undefined), OPTIONS);
  const [first] = beforeDashes.positionals;
  const subcommand = first === 'resume' || first === 'fork' ? first : undefined;
  const words = parsed.positionals.slice(subcommand ? 1 : 0);
  const positionals = words.splice(0, subcommand && !findOption(parsed, '--last') ? 1 : 0);
  return { ...parsed, positionals, subcommand, isRemote, prompt: words.join(' ') || undefined };
}

/** `resume` also takes a thread's name. */
export function resumedThread(parsed: CodexArguments): string | undefined {
  const [id] = parsed.positionals;
  const isThread = isId(id) && /^[0-9a-f-]{36}$/i.test(id);
  return parsed.subcommand === 'resume' && isThread ? id : undefined;
}
