import { isId } from '@shared/ids';
import { findOption, names, type OptionTable, type ParsedArguments, parseArguments } from '../arguments';

const OPTIONS: OptionTable = {
  none: names(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare
    --brief --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text -h --help --ide --no-chrome
    --no-session-persistence -p --print --restricted --safe-mode --strict-mcp-config --tmux --verbose -v --version`),
  one: names(`--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --json-schema --max-budget-usd --model -n --name --permission-mode
    --permission-prompts --plugin-dir --plugin-url --remote-control-session-name-prefix --session-id
    --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot`),
  optional: names(
    '--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree',
  ),
  many: names(
    '--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools',
  ),
};

const PICK_CONVERSATION = names('-c --continue -r --resume --from-pr --teleport --cloud');

/** Options that act once, and are left out when the session is launched again. */
export const FIRST_LAUNCH_ONLY = [
  ...PICK_CONVERSATION,
  ...names('--session-id --fork-session -n --name -w --worktree --file'),
];

export function parseClaudeArguments(args: string[]): ParsedArguments {
  return parseArguments(args, OPTIONS);
}

export function picksConversation(parsed: ParsedArguments): boolean {
  return Boolean(findOption(parsed, ...PICK_CONVERSATION));
}

/** The value of `--resume` may also be a name or a search term. */
export function resumedId(parsed: ParsedArguments): string | undefined {
  const value = findOption(parsed, '-r', '--resume')?.values[0];
  return isId(value) && /^[0-9a-f-]{36}$/i.test(value) ? value : undefined;
}
