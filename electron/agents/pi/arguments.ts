import { names, type OptionTable, type ParsedArguments, parseArguments } from '../arguments';

const OPTIONS: OptionTable = {
  none: names(`-p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools -ne --no-extensions
    --no-mcp -ns --no-skills -np --no-prompt-templates --no-themes -nc --no-context-files --verbose -a --approve -na
    --no-approve --offline -h --help -v --version`),
  one: names(`--provider --model --api-key --system-prompt --append-system-prompt --mode --session --session-id --fork
    --session-dir --agent-dir -n --name --models -t --tools -xt --exclude-tools --thinking -e --extension --skill
    --prompt-template --theme --use-theme --tui-mode`),
};

/** Options that act once, and are left out when the session is launched again. */
export const FIRST_LAUNCH_ONLY = names('-c --continue -r --resume --session --session-id --fork -n --name');

/** Pi does not take `--model=NAME`, so each value of an option that it has becomes a word of its own. */
export function parsePiArguments(args: string[]): ParsedArguments {
  const parsed = parseArguments(args, OPTIONS);
  const options = parsed.options.map((each) =>
    OPTIONS.one.includes(each.name) ? { ...each, words: [each.name, ...each.values] } : each,
  );
  return { ...parsed, options };
}
