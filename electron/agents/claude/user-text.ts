// Claude Code files much under "user" that nobody typed, and wraps some of what was typed.

import type { Entry } from '@shared/history';

export const REMINDER = /<system-reminder>.*?<\/system-reminder>/gs;
/** Only at the start of a line, and closed: a user may well write about such a tag. */
const ADDED =
  /^<(ide_\w+|local-command-\w+|(?:task|bash|agent)-notification|(?:user-prompt-submit|session-start)-hook)>.*?<\/\1>/gms;
const PASTE_MARK = /^<\/?pasted_content(?: id="[^"]*")?>$\n?/gm;
const WRAPPED =
  /^<(command-(?:name|message)|bash-(?:input|stdout|stderr)|user-memory-input|teammate-message)\b[^>]*>.*<\/\1>/s;
const ESCAPES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };
/** Claude Code puts this before what our hook says. It is the `rewakeMessage` in `plugin.ts`. */
const WAKE_PREFIX = 'Recto:';
const INTERRUPTION = '[Request interrupted';

function inside(tag: string, text: string): string {
  return new RegExp(`<${tag}\\b[^>]*>(.*?)</${tag}>`, 's').exec(text)?.[1]?.trim() ?? '';
}

function unwrapped(tag: string, text: string, at: number): Entry[] {
  const note = (words: string): Entry[] => [{ kind: 'note', at, text: words.trim() }];
  switch (tag) {
    case 'command-name':
    case 'command-message':
      return note(`${inside('command-name', text) || inside(tag, text)} ${inside('command-args', text)}`);
    case 'bash-input':
      return note(`!${inside(tag, text)}`);
    case 'user-memory-input':
      return note(`# ${inside(tag, text)}`);
    case 'teammate-message':
      return note(text.replace(/<\/?teammate-message\b[^>]*>/g, ''));
    default: {
      const printed = `${inside('bash-stdout', text)}\n${inside('bash-stderr', text)}`.trim();
      const output = printed.replace(/&(lt|gt|amp);/g, (entity) => ESCAPES[entity] ?? entity);
      return output ? [{ kind: 'tool', at, title: 'Output', text: '', output }] : [];
    }
  }
}

/** A prompt is a `user` entry, and a command a `note`, as it was typed. */
export function userEntries(stored: string, at: number): Entry[] {
  const text = stored.replace(REMINDER, '').replace(ADDED, '').replace(PASTE_MARK, '').trim();
  const tag = WRAPPED.exec(text)?.[1];
  if (tag) return unwrapped(tag, text, at);
  return text ? [{ kind: text.startsWith(INTERRUPTION) ? 'note' : 'user', at, text }] : [];
}

/** What woke the agent with no prompt: the words that our hook gave it, or else Claude Code's own summary. */
export function wakeUpEntry(stored: string, at: number): Entry {
  const ours = stored.split(`<system-reminder>\n${WAKE_PREFIX}`)[1]?.split('</system-reminder>')[0];
  return {
    kind: 'note',
    at,
    text: ours?.trim() || inside('summary', stored) || 'Woken by a notification',
    isWakeUp: true,
  };
}

export function isCommand({ kind, text, isWakeUp }: Entry): boolean {
  return kind === 'note' && !isWakeUp && !text.startsWith(INTERRUPTION);
}
