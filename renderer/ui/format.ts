const MINUTE_MS = 60_000;

// Times and figures come from agents and files. One that is not valid is shown as nothing, never as "NaN".

/** As in "1 h 12", "9 m" or "4 d 15 h". */
export function formatDuration(ms: number): string {
  if (!Number.isFinite(ms)) return '';
  const minutes = Math.max(1, Math.round(ms / MINUTE_MS));
  const hours = Math.floor(minutes / 60);
  if (hours < 1) return `${minutes} m`;
  if (hours < 24) return minutes % 60 ? `${hours} h ${String(minutes % 60).padStart(2, '0')}` : `${hours} h`;
  return hours % 24 ? `${Math.floor(hours / 24)} d ${hours % 24} h` : `${hours / 24} d`;
}

export function formatAge(time: string, now: number): string {
  const ms = now - Date.parse(time);
  return ms < MINUTE_MS ? 'now' : formatDuration(ms).split(' ').slice(0, 2).join(' ');
}

/** As in "2 min ago". */
export function formatAgo(time: string, now: number): string {
  const age = formatAge(time, now);
  return age === 'now' ? 'just now' : age && `${age.replace(/ m$/, ' min')} ago`;
}

export function formatTokens(tokens: number): string {
  if (!Number.isFinite(tokens)) return '';
  if (tokens >= 999_950_000) return `${Number((tokens / 1e9).toFixed(1))}B`;
  if (tokens >= 999_500) return `${Number((tokens / 1_000_000).toFixed(1))}M`;
  return tokens >= 1000 ? `${Math.round(tokens / 1000)}k` : String(tokens);
}

const WINDOW_NAMES = new Map([
  [1440, 'Day'],
  [10_080, 'Week'],
  [43_200, 'Month'],
]);

/** A quota window by its real length. */
export function formatWindow(minutes: number): string {
  return WINDOW_NAMES.get(minutes) ?? formatDuration(minutes * MINUTE_MS);
}

export function formatCost(usd: number | undefined): string {
  return usd !== undefined && Number.isFinite(usd) ? `$${usd.toFixed(2)}` : '';
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** As in "claude · main". Parts that are empty or false are left out. */
export function joinFacts(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

export function shortenPath(path: string, homeFolder: string): string {
  const rest = path.slice(homeFolder.length);
  return path.startsWith(homeFolder) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}

export function lastSegment(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

let timeFormat: Intl.DateTimeFormat | undefined;

export function formatTime(ms: number): string {
  timeFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return Number.isNaN(new Date(ms).getTime()) ? '' : timeFormat.format(ms);
}

/** As in "14:05:09". */
export function formatClock(time: string | number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? '' : date.toTimeString().slice(0, 8);
}

/** As in "212 MiB" or "1.4 GiB". */
export function formatMemory(bytes: number): string {
  const mib = Math.max(1, Math.round(bytes / 2 ** 20));
  return mib < 1000 ? `${mib} MiB` : `${(mib / 1024).toFixed(1)} GiB`;
}
