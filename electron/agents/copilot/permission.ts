import { z } from 'zod';
import {
  type Ask,
  commandDetails,
  detailsOf,
  editsTitle,
  inOneLine,
  mcpToolWords,
  namesFor,
  TOOL_WORDS,
  type ToolWords,
} from '../ask';
import type { FileEdit } from '../ask-edit';

/** These say nothing of what the request would do. */
const INTERNAL = /^(kind|toolCallId|canOffer.*|commandIdentifiers|assistedApproval|permissionRecommendation)$/;
const WORDS = new Map<unknown, ToolWords>([
  ['read', TOOL_WORDS.read],
  ['url', TOOL_WORDS.fetch],
  ['path', { heading: 'Reach outside its folders' }],
  ['extension-permission-access', { heading: 'Give an extension a say in permissions' }],
]);

const Content = z.object({ path: z.string(), content: z.string() });
const Write = z.object({
  diff: z.string(),
  fileEdits: z.array(z.object({ before: Content.optional(), after: Content.optional() })).min(1),
});

/** `stamps` are those of the files when Copilot read them. */
function editsOf({ diff, fileEdits }: z.infer<typeof Write>, stamps: Record<string, string>): FileEdit[] {
  return fileEdits.flatMap(({ before, after }): FileEdit[] => {
    if (before && before.path === after?.path && fileEdits.length === 1)
      return [{ type: 'prepared', path: before.path, diff: diff.trimStart(), stamp: stamps[before.path] }];
    return [
      ...(before && before.path !== after?.path ? [{ type: 'delete', path: before.path } as const] : []),
      ...(after ? [{ type: 'write', ...after } as const] : []),
    ];
  });
}

export function permissionAsk(
  request: Record<string, unknown>,
  stamps: Record<string, string>,
  dir: string,
): Pick<Ask, 'title' | 'heading' | 'details' | 'edits'> {
  const { kind } = request;
  const shown = Object.entries(request).filter(([name, value]) => !INTERNAL.test(name) && value !== false);
  const { intention, fullCommandText: command, serverName, toolName, ...rest } = Object.fromEntries(shown);
  if (typeof command === 'string')
    return { ...namesFor(TOOL_WORDS.command, command), details: commandDetails(command, intention, rest) };
  const write = kind === 'write' && Write.safeParse(request).data;
  if (write) {
    const edits = editsOf(write, stamps);
    return { title: editsTitle(dir, edits), edits };
  }
  const words = kind === 'mcp' ? mcpToolWords(String(serverName), String(toolName)) : WORDS.get(kind);
  const subject = rest.path ?? rest.url ?? rest.extensionName ?? (inOneLine(rest) || undefined);
  return {
    ...namesFor(words ?? { heading: `Use ${toolName ?? kind}` }, subject === undefined ? undefined : String(subject)),
    details: detailsOf(intention === undefined ? rest : { intention, ...rest }),
  };
}
