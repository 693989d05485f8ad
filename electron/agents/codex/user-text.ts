/** Codex's own words to the model, which older versions stored as the user's. */
const ADDED = /^(<(environment_context|user_instructions)>.*<\/\2>$|# AGENTS\.md instructions for )/s;
const REQUEST_HEADING = /^## My request(?: for Codex)?:[ \t]*\r?$/gm;

/** What the user typed: an editor or the desktop app puts its context first, under headings of its own. */
export function typedText(stored: string): string {
  const text = stored.trim();
  if (ADDED.test(text)) return '';
  // The last, because a selection that the context quotes may hold the heading too.
  const heading = text.startsWith('#') ? [...text.matchAll(REQUEST_HEADING)].at(-1) : undefined;
  return heading ? text.slice(heading.index + heading[0].length).trim() : stored;
}

/** Codex names a thread by the start of its first message, which may be all context. */
export function typedName(name: string | undefined): string | undefined {
  if (!name || !/^# (Context from my IDE|Files mentioned by)/.test(name)) return name || undefined;
  return /## My request(?: for Codex)?:\s*(\S.*)/s.exec(name)?.[1];
}
