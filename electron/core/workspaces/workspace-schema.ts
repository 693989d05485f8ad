// Scalars reach these as they were written. Numbers and booleans are listed for editors, which read the JSON Schema.
import { z } from 'zod';

function text(expected: string): z.ZodType<string> {
  const error = `expected ${expected}`;
  return z
    .union([z.string(), z.number(), z.boolean()], { error })
    .transform(String)
    .refine((value) => !value.includes('\0'), { error });
}

export const Text = text('text');
export const Flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });
export const Variables = z.record(
  z.string().regex(/^[^=\s\0]+$/, 'expected the name of a variable'),
  text('text or a number'),
  {
    error: 'expected a map of variables, such as {PORT: 4100}',
  },
);

function wordsOrLine(expected: string): z.ZodType<string | string[]> {
  return z.union([Text, z.array(Text)], { error: `expected ${expected}` });
}

function mapOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys' ? `unknown key; expected one of: ${keys}` : `expected a map with some of: ${keys}`,
  });
}

export const SessionEntry = mapOf({
  title: Text.optional().describe('The name on its tab'),
  agent: text('the name of an agent')
    .optional()
    .describe('claude, codex, opencode, pi, copilot, antigravity, shell, or one from the settings'),
  command: wordsOrLine('a command line, or a list of a program and its arguments')
    .optional()
    .describe('In place of an agent: a line for your shell, or a program and its arguments'),
  args: wordsOrLine('a list of arguments').optional().describe('A list, or one line that is split as a shell would'),
  dir: text('the path of a folder').optional().describe('From the folder that holds .recto'),
  env: Variables.optional().describe('Variables to set, taken as they are written'),
  focus: Flag.optional().describe('Show this tab'),
});
export type SessionEntry = z.infer<typeof SessionEntry>;

export const WorkspaceFile = mapOf({
  version: z.literal([1, '1'], { error: 'expected 1; a higher version needs a newer Recto' }).optional(),
  before: text('a command line').optional().describe('Runs in your shell before any session starts, and must succeed'),
  check: text('a command line')
    .optional()
    .describe('The project’s test command, which Recto runs on a checkout’s files once you have agreed to it'),
  env: Variables.optional().describe('Variables for `before`, `worktree`, `check` and every session'),
  worktree: mapOf({
    setup: text('a command line')
      .optional()
      .describe('Runs in each new task’s worktree, and must succeed before its agent starts'),
    teardown: text('a command line').optional().describe('Runs in a task’s worktree before that is removed'),
  })
    .optional()
    .describe('Both get RECTO_PORT, the first of ten ports that are the task’s own'),
  sessions: z.array(SessionEntry, { error: 'expected a list of sessions' }).optional(),
});
export type WorkspaceFile = z.infer<typeof WorkspaceFile>;

export function workspaceJsonSchema(): object {
  return { ...z.toJSONSchema(WorkspaceFile, { io: 'input' }), title: 'Recto workspace (.recto/workspace.yml)' };
}
