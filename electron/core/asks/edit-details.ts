// What an edit would do, as a diff against its file as that is now.
import { isUtf8 } from 'node:buffer';
import { readlink, realpath } from 'node:fs/promises';
import type { Detail } from '@shared/ask';
import { codeOf, messageOf } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { applyPatch, structuredPatch } from 'diff';
import { type FileEdit, stampOfFile } from '../../agents/ask-edit';
import { readRegularFile } from '../../system/files/files';
import { withUnixLineEndings } from '../../system/files/text-encoding';

/** The time that a comparison takes grows with the square of the lines that differ. */
const MAX_CHANGED_LINES = 1000;

export interface ShownEdit {
  heading: string;
  details: Detail[];
  /** Stands for what the edit would destroy and the details do not show. */
  unseen?: string;
  /** Why it must not be allowed as things are. */
  obstacle?: string;
}

/** A file that is there has either its text or the reason why that cannot be shown. */
type FileNow = { isThere: boolean } & ({ text: string; problem?: undefined } | { text?: undefined; problem: string });

async function readNow(path: string): Promise<FileNow> {
  try {
    const bytes = await readRegularFile(await realpath(path), LIMITS.comparedFileBytes);
    if (isUtf8(bytes) && !bytes.includes(0)) return { isThere: true, text: String(bytes) };
    return { isThere: true, problem: `It holds ${formatBytes(bytes.length)} that are not UTF-8 text.` };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { isThere: false, text: '' };
    return { isThere: true, problem: `It cannot be read here: ${messageOf(error)}` };
  }
}

function signed(sign: '+' | '-', text: string): string[] {
  return text
    ? text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => sign + line)
    : [];
}

function diffOf(before: string, after: string): string | undefined {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES });
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  const diff = (lines ?? [...signed('-', before), ...signed('+', after)]).join('\n');
  return diff.length > LIMITS.permissionCharacters ? undefined : diff;
}

function replaced(
  text: string,
  { from, to, isEveryMatch, takesLineEnd }: FileEdit & { type: 'replace' },
): string | undefined {
  if (!from) return text.trim() ? undefined : to;
  const isWithLineEnd = takesLineEnd && !from.endsWith('\n') && text.includes(`${from}\n`);
  const parts = text.split(isWithLineEnd ? `${from}\n` : from);
  return parts.length === 2 || (parts.length > 2 && isEveryMatch) ? parts.join(to) : undefined;
}

/** The file's text after the edit. Undefined if the edit does not fit it. */
function textAfter(text: string, edit: Exclude<FileEdit, { type: 'prepared' }>): string | undefined {
  if (edit.type === 'write') return edit.content;
  if (edit.type === 'delete') return '';
  if (edit.type === 'replace') return replaced(text, edit);
  try {
    const patched = applyPatch(text, edit.diff);
    return patched === false ? undefined : patched;
  } catch {
    return undefined;
  }
}

/** The edit as the agent gave it, for when it cannot be set against its file. */
function asGiven(edit: FileEdit): string {
  if (edit.type === 'replace') return [...signed('-', edit.from), ...signed('+', edit.to)].join('\n');
  if (edit.type === 'write') return signed('+', edit.content).join('\n');
  return edit.type === 'delete' ? '' : edit.diff;
}

/** The card's heading, and the word after the file's path. */
function namesOf(edit: FileEdit, { isThere }: FileNow): [heading: string, fate: string] {
  if (edit.movedTo) return ['Move a file', `moved to ${edit.movedTo}`];
  if (edit.type === 'delete') return ['Delete a file', 'deleted'];
  if (!isThere) return ['Create a file', 'new'];
  if (edit.type === 'write') return ['Overwrite a file', edit.content ? 'overwritten' : 'emptied'];
  return ['Edit a file', edit.type === 'replace' && edit.isEveryMatch ? 'edited at every match' : 'edited'];
}

async function showEdit(edit: FileEdit): Promise<ShownEdit> {
  const now = await readNow(edit.path);
  const [heading, fate] = namesOf(edit, now);
  const target = await readlink(edit.path).catch(() => undefined);
  const label = `${edit.path}${target ? ` (a link to ${target})` : ''}, ${fate}`;
  const shown = (diff: string, note?: string): ShownEdit => ({
    heading,
    details: [...(note ? [{ text: note, style: 'words' } as const] : []), { label, text: diff, style: 'diff' }],
  });
  if (edit.type === 'prepared') {
    const isStale = edit.stamp !== undefined && edit.stamp !== stampOfFile(edit.path);
    const obstacle = `${edit.path} has changed since the agent prepared this edit, which would undo that change. Deny it, and have the agent edit the file again.`;
    return isStale ? { ...shown(edit.diff, obstacle), obstacle } : shown(edit.diff);
  }
  const isWhole = edit.type === 'write' || edit.type === 'delete';
  const uncompared = (reason: string): ShownEdit => {
    const note =
      isWhole && now.isThere ? 'All that the file holds now would be lost.' : 'This is the edit as it was asked for.';
    return { ...shown(asGiven(edit), `${note} ${reason}`), unseen: stampOfFile(edit.path) };
  };
  if (now.text === undefined) return uncompared(now.problem);
  // The agents match a part of a file whatever its line endings.
  const before = isWhole ? now.text : withUnixLineEndings(now.text);
  const after = textAfter(before, edit);
  if (after === undefined) return uncompared('It does not fit the file exactly as that is now.');
  const diff = diffOf(before, after);
  if (diff === undefined) return uncompared('The difference is too long to show.');
  return shown(diff, diff ? undefined : before ? 'Its text stays the same.' : 'The file is empty.');
}

/** A move destroys the file that is in its way. */
async function showDisplaced({ movedTo, path }: FileEdit): Promise<ShownEdit[]> {
  return movedTo && movedTo !== path && stampOfFile(movedTo) ? [await showEdit({ type: 'delete', path: movedTo })] : [];
}

export async function showEdits(edits: FileEdit[]): Promise<ShownEdit> {
  const shown: ShownEdit[] = [];
  for (const edit of edits) shown.push(await showEdit(edit), ...(await showDisplaced(edit)));
  return {
    heading: shown.length === 1 && shown[0] ? shown[0].heading : `Change ${shown.length} files`,
    details: shown.flatMap(({ details }) => details),
    unseen: shown.map(({ unseen }) => unseen).join(),
    obstacle: shown.find(({ obstacle }) => obstacle)?.obstacle,
  };
}
