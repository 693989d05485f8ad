// Variables as they are typed in one field: NAME=value OTHER="two words". A backslash is plain, as in a Windows path.

const VALUE_PART = /"([^"]*)"|'([^']*)'|([^\s"']+)/g;
const PAIR = new RegExp(`(\\w+)=((?:${VALUE_PART.source})*)`, 'g');

/** Undefined unless all of it is NAME=value. */
export function variablesIn(line: string): Record<string, string> | undefined {
  if (line.replace(PAIR, '').trim()) return undefined;
  return Object.fromEntries(
    [...line.matchAll(PAIR)].map(([, name, value = '']) => [name, value.replace(VALUE_PART, '$1$2$3')]),
  );
}

function quoted(value: string): string {
  return value.includes('"') ? `'${value.replaceAll("'", `'"'"'`)}'` : `"${value}"`;
}

export function lineOf(variables: Record<string, string>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${quoted(value)}`)
    .join(' ');
}
