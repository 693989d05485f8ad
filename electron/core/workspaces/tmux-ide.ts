import { dirname } from 'node:path';
import type { Conversion } from '@shared/workspace';
import { stringify } from 'yaml';
import { z } from 'zod';
import { CODING_AGENTS } from '../../agents/registry';
import { exists, resolveFolder } from '../../system/files/files';
import { splitWords } from '../../system/processes/shell-words';
import type { Writer } from '../../writer/writer';
import { YAML_STYLE } from './save-workspace';
import { findTmuxIde, pathsIn, yamlPath } from './workspace-paths';
import { Flag, type SessionEntry, Text, Variables } from './workspace-schema';
import type { KeyPath } from './yaml-file';
import { keyName, YamlError, YamlFile } from './yaml-file';

const Pane = z.object(
  {
    title: Text.optional(),
    command: Text.optional(),
    dir: Text.optional(),
    focus: Flag.optional(),
    env: Variables.optional(),
    type: Text.optional(),
  },
  { error: 'expected a pane' },
);
const Rows = z.array(
  z.object({ panes: z.array(Pane, { error: 'expected a list of panes' }) }, { error: 'expected a row with panes' }),
  { error: 'expected a list of rows' },
);
const TmuxIde = z.object(
  {
    version: z.literal('1', { error: 'expected 1' }).optional(),
    before: Text.optional(),
    rows: Rows.optional(),
    terminal: z.object({ rows: Rows.optional() }, { error: 'expected a map with rows' }).optional(),
  },
  { error: 'expected a map with rows of panes' },
);

/** A pane that only starts an agent becomes that agent's session, and so gets the pane, its state and resuming. */
function sessionOf({ title, command, dir, env, focus }: z.infer<typeof Pane>): SessionEntry {
  const line = command?.trim() ?? '';
  const [program, ...args] =
    /^[^$`~*?;&|<>()#\\\n{[]*$/.test(line) && !/["']/.test(line.replace(/"[^"]*"|'[^']*'/g, ''))
      ? splitWords(line)
      : [];
  const agent = line ? CODING_AGENTS.find((each) => each.program?.command === program)?.id : 'shell';
  return {
    title,
    ...(agent ? { agent, args: args.length ? args : undefined } : { command: line }),
    dir,
    env,
    focus: focus || undefined,
  };
}

function leavesOf(value: unknown, path: KeyPath = []): KeyPath[] {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) return path.length ? [path] : [];
  return entries.flatMap(([key, inner]) => leavesOf(inner, [...path, Array.isArray(value) ? Number(key) : key]));
}

function convert(file: YamlFile, isOverlay: boolean): { text: string; dropped: Conversion['dropped'] } {
  const { before, rows: olderRows, terminal } = file.parse(TmuxIde);
  const [rowsPath, rows] = terminal?.rows ? [['terminal', 'rows'], terminal.rows] : [['rows'], olderRows];
  if (!rows && !isOverlay)
    throw new YamlError([file.problemAt(terminal ? ['terminal', 'rows'] : rowsPath, 'expected a list of rows')]);
  // A pane with a `type` is one of tmux-ide's own widgets.
  const panes = rows?.flatMap((row, rowAt) =>
    row.panes.flatMap((pane, at) => (pane.type ? [] : { pane, path: [...rowsPath, rowAt, 'panes', at] })),
  );
  const carried = [
    ['version'],
    ['before'],
    ...(panes ?? []).flatMap(({ path }) => ['title', 'command', 'dir', 'focus', 'env'].map((key) => [...path, key])),
  ];
  const dropped = leavesOf(file.value)
    .filter(
      (leaf) =>
        !carried.some((path) => path.every((part, at) => leaf[at] === part)) &&
        !panes?.some(({ path }) => keyName(path) === keyName(leaf)),
    )
    .map((leaf) => ({ file: file.path, line: file.lineOf(leaf), key: keyName(leaf) }));
  return {
    text: stringify({ version: 1, before, sessions: panes?.map(({ pane }) => sessionOf(pane)) }, YAML_STYLE),
    dropped,
  };
}

/**
 * What importing would write. With a `writer` it is also saved, in files that must be new. The local file stays a file
 * of its own, because it is not meant to be shared.
 */
export async function importTmuxIde(dir: string, writer?: Pick<Writer, 'save'>): Promise<Conversion> {
  const found = await findTmuxIde(await resolveFolder(dir));
  if (!found) throw new Error(`There is no .tmux-ide/workspace.yml or ide.yml in ${dir} or above it.`);
  const { root, source } = found;
  const { shared, local } = await pathsIn(root);
  const overlay = await yamlPath(dirname(source), 'workspace.local');
  const converted = [{ path: shared, ...convert(await YamlFile.read(source), false) }];
  if (dirname(source) !== root && (await exists(overlay)))
    converted.push({ path: local, ...convert(await YamlFile.read(overlay), true) });
  const files = converted.map(({ path, text }) => ({ path, text }));
  await writer?.save(files);
  return { source, files, dropped: converted.flatMap(({ dropped }) => dropped) };
}
