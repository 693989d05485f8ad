// One of OpenCode's permission requests, as an ask.
import type { Choice } from '@shared/ask';
import { z } from 'zod';
import {
  type Ask,
  commandDetails,
  detailsOf,
  editsTitle,
  inOneLine,
  namesFor,
  TOOL_WORDS,
  type ToolWords,
} from '../ask';
import type { FileEdit } from '../ask-edit';
import { lenient } from '../reported-values';

const Values = z.record(z.string(), z.unknown()).catch({});

export const Permission = z.object({
  sessionID: z.string().catch(''),
  permission: z.string(),
  patterns: z.array(z.string()).catch([]),
  always: z.array(z.string()).catch([]),
  metadata: Values,
  /** The tool that asks, and its input. */
  toolName: lenient(z.string()),
  input: Values,
  /** Of each file that it would edit, from when it asked. */
  stamps: z.record(z.string(), z.string()).catch({}),
});
export type Permission = z.infer<typeof Permission>;

const PatchedFiles = z.array(
  z.object({ filePath: z.string(), type: z.string(), patch: z.string(), movePath: lenient(z.string()) }),
);

const PERMISSIONS = new Map<string, ToolWords>([
  ['bash', TOOL_WORDS.command],
  ['read', TOOL_WORDS.read],
  ['glob', TOOL_WORDS.list],
  ['list', TOOL_WORDS.list],
  ['grep', TOOL_WORDS.search],
  ['webfetch', TOOL_WORDS.fetch],
  ['websearch', TOOL_WORDS.webSearch],
  ['task', TOOL_WORDS.subagent],
  ['skill', TOOL_WORDS.skill],
  ['doom_loop', { heading: 'Repeat the same call again' }],
]);

/** Without the lines that name the file. */
function hunksOf(diff: string): string {
  return diff.replace(/^Index: .*\n=+\n--- .*\n\+\+\+ .*\n/, '');
}

function editsOf({ metadata: { diff, filepath: path, files }, toolName, input, stamps }: Permission): FileEdit[] {
  const patched = PatchedFiles.safeParse(files).data?.map(({ filePath: path, type, patch, movePath }): FileEdit => {
    const diff = hunksOf(patch);
    if (type === 'delete') return { type: 'delete', path };
    if (type === 'add') return { type: 'write', path, content: (diff.match(/(?<=^\+).*\n/gm) ?? []).join('') };
    return { type: 'prepared', path, movedTo: movePath, diff, stamp: stamps[path] };
  });
  if (patched || typeof path !== 'string') return patched ?? [];
  const { content, oldString: from, newString: to, replaceAll } = input;
  if (toolName === 'write' && typeof content === 'string') return [{ type: 'write', path, content }];
  if (typeof diff === 'string') return [{ type: 'prepared', path, diff: hunksOf(diff), stamp: stamps[path] }];
  // It asks before it leaves its folder, and may not ask again before the edit itself.
  if (toolName !== 'edit' || typeof from !== 'string' || typeof to !== 'string') return [];
  return [{ type: 'replace', path, from, to, isEveryMatch: Boolean(replaceAll) }];
}

function describe(request: Permission, dir: string): Pick<Ask, 'title' | 'heading' | 'edits' | 'details'> {
  const { permission, patterns, metadata, input, toolName = '' } = request;
  const isOutside = permission === 'external_directory';
  const edits = editsOf(request);
  if (edits.length > 0) {
    const outside = { label: 'outside its folder', text: patterns.join('\n'), style: 'code' } as const;
    return { title: editsTitle(dir, edits), edits, details: isOutside ? [outside] : [] };
  }
  const words = isOutside
    ? { heading: `${PERMISSIONS.get(toolName)?.heading ?? 'Work'} outside its folder` }
    : (PERMISSIONS.get(permission) ?? { heading: `Use the tool ${permission}` });
  const { command, description, ...rest } = { ...metadata, ...input };
  const main = typeof command === 'string' ? command : patterns.join('\n');
  // An MCP tool's only pattern is "*".
  if (main === '*') return { ...namesFor(words, inOneLine(input)), details: detailsOf({ ...metadata, ...input }) };
  return { ...namesFor(words, main), details: commandDetails(main, description, rest) };
}

/** `others` are the other open permissions. OpenCode answers those of the same session along with this one. */
export function permissionAsk(id: string, request: Permission, others: Permission[], dir: string): Ask {
  const { permission, always, sessionID } = request;
  const siblings = others.filter((other) => other.sessionID === sessionID);
  const allowed = always.join() === '*' ? permission : always.join(', ');
  const reach = siblings.some((other) => other.permission === permission)
    ? ', including its waiting requests that match'
    : '';
  const lasting: Choice = {
    id: 'always',
    label: 'Allow always',
    effect: `${allowed}${reach}, until OpenCode is restarted`,
  };
  return {
    id,
    kind: 'permission',
    ...describe(request, dir),
    choices: always.length > 0 ? [lasting] : [],
    alsoRefuses: siblings.length,
    answerable: true,
  };
}
