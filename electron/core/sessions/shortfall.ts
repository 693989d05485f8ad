import type { Agent, OptionalFlag } from '../../agents/agent';
import { isOlder } from '../../agents/locate';
import type { LeftOut, SessionRecord } from './session-record';

const NAMES_A_POLICY = /polic|managed|enterprise|organi[sz]ation|administrator/i;

/** Made on first use, since it would slow the app's start. */
let listFormat: Intl.ListFormat | undefined;

function listOf(items: string[]): string {
  listFormat ??= new Intl.ListFormat('en');
  return listFormat.format(items);
}

/** Our flags that would discard one that the user's alias or function passes. */
export function flagsInWrapper({ optionalFlags = [] }: Agent, definition = ''): LeftOut {
  const clashing = optionalFlags.filter(({ flag, replacesTheirs }) => replacesTheirs && definition.includes(flag));
  return Object.fromEntries(clashing.map(({ flag }) => [flag, 'wrapper']));
}

/** What to leave out next, after a launch that ended at once with these words; undefined if we were not the cause. */
export function leftOutAfter({ optionalFlags = [] }: Agent, leftOut: LeftOut, lastWords: string): LeftOut | undefined {
  // A list of all the flags that it does take may follow.
  const [complaint = ''] = lastWords.split(/^\s*(?:Usage|tip):/m);
  // The terminal may have broken a line anywhere.
  const isNamed = ({ flag, refusal }: OptionalFlag): boolean =>
    complaint.replace(/\n/g, '').includes(flag) || Boolean(refusal?.test(complaint.replace(/\s/g, '')));
  const refused = optionalFlags.filter((each) => !leftOut[each.flag] && isNamed(each));
  if (refused.length === 0) return undefined;
  const cause = NAMES_A_POLICY.test(complaint.replace(/\n/g, '')) ? 'policy' : 'version';
  return { ...leftOut, ...Object.fromEntries(refused.map(({ flag }) => [flag, cause])) };
}

/** One line on what Recto cannot do in a session and how to get it. The deepest cause is told, not what follows from it. */
export function shortfallOf(
  { name, program, optionalFlags = [] }: Agent,
  { agentVersion: version, leftOut = {} }: Pick<SessionRecord, 'agentVersion' | 'leftOut'>,
  observed: string | undefined,
): string | undefined {
  const who = version ? `${name} ${version}` : name;
  const lacks = (program?.lacksBefore ?? []).filter(([needed]) => version && isOlder(version, needed));
  const [needed] = lacks.at(-1) ?? [];
  if (needed)
    return `${who} ${listOf(lacks.map(([, lack]) => lack))}. Recto needs ${needed} or later: ${program?.installHint}`;

  const costly = optionalFlags.filter(({ flag, loss }) => loss && leftOut[flag]);
  const cause = costly[0] && leftOut[costly[0].flag];
  const flags = listOf(costly.map(({ flag }) => flag));
  const so = `so ${listOf(costly.flatMap(({ loss }) => loss ?? []))}`;
  if (cause === 'policy') return `${who}: a policy refuses ${flags}, ${so}. Your administrator can allow that.`;
  if (cause === 'version') return `${who} does not take ${flags}, ${so}. To update it: ${program?.installHint}`;
  if (cause === 'wrapper')
    return `${who}: your shell's "${program?.command}" passes ${flags}, ${so}. Give that in Recto's settings instead.`;
  return observed && (version ? `${who}: ${observed}` : observed);
}
