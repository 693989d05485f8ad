// Which of the waiting requests Claude Code's dialog is about. Its report names the tool, and at most one of its values.
import { bestFitting, letters } from '../ask-on-screen';
import { type PermissionRequest, subjectOf } from './permission-request';

const COMPARED_CHARACTERS = 300;

/** The dialog that Claude Code reports. */
export interface Dialog {
  /** Differs from that of the dialog before, unless that was for the same tool and in the same reply. */
  key: string;
  /** An older Claude Code gives neither. */
  message?: string;
  isQuestion?: boolean;
}

function isAbout({ message, isQuestion }: Dialog, request: PermissionRequest): boolean {
  if (isQuestion === undefined) return true;
  if (isQuestion !== (request.tool_name === 'AskUserQuestion')) return false;
  return letters(message ?? '').includes(letters(subjectOf(request) ?? '').slice(0, COMPARED_CHARACTERS));
}

function isEdit({ tool_name }: PermissionRequest): boolean {
  return tool_name === 'Edit' || tool_name === 'Write';
}

function wordsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [`${key}${value}`];
  return Object.entries(value).flatMap(([name, each]) => wordsIn(each, Array.isArray(value) ? '' : name));
}

function wordsOf({ tool_name, tool_input }: PermissionRequest): string[] {
  return [...tool_name.split('__'), ...wordsIn(tool_input)];
}

/** The dialog begins under the last solid rule. */
function dialogIn(lines: string[]): string[] {
  return lines.slice(lines.findLastIndex((line) => line.startsWith('───')) + 1);
}

/** How many requests are open, by the "1 of 3" in the dialog's heading. */
export function openCountIn(lines: string[]): number {
  const [, position, total] = / {2}(\d+) of (\d+)\s*$/.exec(dialogIn(lines)[0] ?? '') ?? [];
  return total ? Number(total) - Number(position) + 1 : 1;
}

export function isSameCall(a: PermissionRequest, b: PermissionRequest): boolean {
  return JSON.stringify([a.tool_name, a.tool_input]) === JSON.stringify([b.tool_name, b.tool_input]);
}

/** `requests` are oldest first. Gives none if two fit alike, unless they are the same call: then the newer. */
export function shownAmong(
  requests: PermissionRequest[],
  dialog: Dialog,
  lines: string[],
): PermissionRequest | undefined {
  // One whose hook has yet to connect may fit better than any of these.
  if (requests.length < openCountIn(lines)) return undefined;
  // The call is between dashed rules. The words around it are Claude Code's own, and might pass for another call's.
  const text = dialogIn(lines).join('\n');
  const call = /^╌+$(.*)^╌+$/ms.exec(text)?.[1] ?? text;
  const reported = requests.filter((request) => isAbout(dialog, request));
  // Edits are asked about one at a time, so all but the last have been answered.
  const lastEdit = reported.findLast(isEdit);
  const open = reported.filter((request) => !isEdit(request) || request === lastEdit);
  const fitting = bestFitting(open, wordsOf, `${dialog.message ?? ''} ${call}`);
  const last = fitting.at(-1);
  return last && fitting.every((request) => isSameCall(request, last)) ? last : undefined;
}
