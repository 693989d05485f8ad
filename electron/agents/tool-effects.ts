import type { Entry } from '@shared/history';

const SHELL = /^(bash|powershell|shell|shell_command|exec_command)$/i;
const EDIT = /^(write|create|edit|multiedit|notebookedit)$/i;
const PATCH = /^(apply_)?patch$/;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Without the shell that was given it to run. */
export function commandLineOf(command: unknown): string {
  const words = [command].flat().map(String);
  return /^-l?c$/.test(words[1] ?? '') ? words.slice(2).join(' ') : words.join(' ');
}

/** The command that a call runs, or the files that it writes. The agents' own tools have much the same names. */
export function effectsOf(tool = '', input: unknown): Pick<Entry, 'command' | 'edits'> {
  const {
    command,
    cmd,
    file_path,
    filePath,
    notebook_path,
    path: plain,
    patchText,
  }: Record<string, unknown> = Object(input);
  const path = file_path ?? filePath ?? notebook_path ?? plain;
  if (SHELL.test(tool) && (command ?? cmd)) return { command: commandLineOf(command ?? cmd) };
  if (EDIT.test(tool) && typeof path === 'string') return { edits: [path] };
  if (!PATCH.test(tool)) return {};
  return { edits: [...String(patchText ?? input).matchAll(PATCHED_FILE)].map(([, file = '']) => file.trim()) };
}
