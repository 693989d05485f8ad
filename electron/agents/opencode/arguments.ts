import { Id } from '@shared/ids';
import { findOption, names, type OptionTable, type ParsedArguments, parseArguments } from '../arguments';

const OPTIONS: OptionTable = {
  none: names('-h --help -v --version --print-logs --pure --mdns -c --continue --fork --auto --mini --no-replay'),
  one: names('--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit'),
  many: names('--cors'),
};

/** Options that act once, and are left out when the session is launched again. */
export const FIRST_LAUNCH_ONLY = names('-c --continue -s --session --fork --prompt');

export function parseOpencodeArguments(args: string[]): ParsedArguments {
  return parseArguments(args, OPTIONS);
}

export function namedSession(parsed: ParsedArguments): string | undefined {
  return Id.safeParse(findOption(parsed, '-s', '--session')?.values[0]).data;
}
