import { findOption, names, type OptionTable, type ParsedArguments, parseArguments } from '../arguments';

const OPTIONS: OptionTable = {
  none: names(`-v --version -h --help --fleet --continue --allow-all --allow-all-tools --allow-all-paths --allow-all-urls
    --yolo --autopilot --plan --banner --screen-reader --experimental --no-color --no-ask-user --no-auto-update`),
  one: names('-i --interactive -p --prompt --model --agent -n --name --session-id -C --log-dir --log-level --mode'),
  optional: names('-r --resume --connect'),
  many: names('--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url'),
};

export const PICK_CONVERSATION = names('-r --resume --continue --connect --session-id');

/** Options that act once, and are left out when the session is launched again. */
export const FIRST_LAUNCH_ONLY = [
  ...PICK_CONVERSATION,
  ...names('-i --interactive -n --name --fleet --plan --mode --autopilot'),
];

export function parseCopilotArguments(args: string[]): ParsedArguments {
  return parseArguments(args, OPTIONS);
}

/** `--resume` also takes a name, or the start of an id. */
export function namedSession(parsed: ParsedArguments): string | undefined {
  return findOption(parsed, '-r', '--resume', '--session-id')?.values[0]?.match(/^[0-9a-f-]{36}$/)?.[0];
}
