import { relative, sep } from 'node:path';
import type { SavedWorkspace } from '@shared/workspace';
import { type Document, isAlias, isMap, isNode, isSeq, visit, YAMLSeq } from 'yaml';
import type { Agent } from '../../agents/agent';
import { withoutDefaults } from '../../agents/arguments';
import { exists, isInside } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import { keysOf } from './plan';
import { findWorkspaceFiles, pathsIn } from './workspace-paths';
import { type SessionEntry, WorkspaceFile } from './workspace-schema';
import { YamlFile } from './yaml-file';

export const YAML_STYLE = { lineWidth: 0 } as const;

export interface SessionToSave {
  agent: Agent;
  title?: string;
  dir: string;
  args: string[];
  /** Names the entry of the file that it came from. */
  planKey?: string;
}

function entryOf({ agent, ...session }: SessionToSave, root: string, defaults: string[]): SessionEntry {
  const own = withoutDefaults(session.args, defaults);
  const args = agent.lastingArguments?.(own) ?? own;
  const dir = isInside(root, session.dir) ? relative(root, session.dir).replaceAll(sep, '/') : session.dir;
  return {
    title: session.title,
    ...(agent.isCommandLine ? { command: args } : { agent: agent.id, args: args.length ? args : undefined }),
    dir: dir || undefined,
  };
}

function nameOf({ title, command, agent }: SessionEntry): string {
  return title ?? [command ?? agent ?? 'shell'].flat().join(' ');
}

function commentsIn(node: unknown): string[] {
  const comments: (string | null | undefined)[] = [];
  if (isNode(node)) visit(node, { Node: (_key, each) => void comments.push(each.commentBefore, each.comment) });
  return comments.filter((comment) => typeof comment === 'string');
}

function setKey(document: Document, node: unknown, key: string, value: unknown): void {
  if (isMap(node) && node.get(key) !== value) node.set(key, node.has(key) ? value : document.createNode(value));
}

/**
 * Makes the workspace file list these tabs. An entry that a tab came from stays as it was written, comments and all,
 * and so takes in nothing from the local file. So does one with no tab, unless `removesUnopened`.
 * `planKeys` names each tab's entry.
 */
export async function saveWorkspace(
  writer: Pick<Writer, 'save'>,
  workspace: string,
  tabs: SessionToSave[],
  defaultsOf: (agent: string) => string[],
  removesUnopened: boolean,
): Promise<SavedWorkspace & { planKeys: (string | undefined)[] }> {
  const { root, shared, local } = (await findWorkspaceFiles(workspace)) ?? (await pathsIn(workspace));
  const overlay = (await exists(local)) ? await YamlFile.read(local) : undefined;
  const existing = overlay?.parse(WorkspaceFile).sessions
    ? overlay
    : (await exists(shared))
      ? await YamlFile.read(shared)
      : undefined;
  const file = existing ?? new YamlFile(shared, 'version: 1\n');
  const { document } = file;
  const entries = file.parse(WorkspaceFile).sessions ?? [];
  const keys = keysOf(root, entries);
  const old = document.get('sessions', true);
  const list = isSeq(old) ? old : new YAMLSeq();
  const oldItems = isAlias(old) ? entries.map((entry) => document.createNode(entry)) : [...list.items];
  // The parser files the comment above the first entry under the list.
  if (isNode(oldItems[0]) && list.commentBefore)
    [oldItems[0].commentBefore, list.commentBefore] = [list.commentBefore, undefined];

  const tabItems: unknown[] = tabs.map((tab) => {
    const kept = oldItems[keys.indexOf(tab.planKey ?? '')];
    if (kept && tab.title) setKey(document, kept, 'title', tab.title);
    return kept ?? document.createNode(entryOf(tab, root, defaultsOf(tab.agent.id)));
  });
  list.items = [...tabItems];
  const unopened: string[] = [];
  for (const [at, entry] of entries.entries()) {
    if (removesUnopened || tabItems.includes(oldItems[at])) continue;
    list.items.splice(at, 0, oldItems[at]);
    unopened.push(nameOf(entry));
  }
  const orphaned = [...oldItems.filter((item) => !list.items.includes(item)), isSeq(old) ? undefined : old].flatMap(
    commentsIn,
  );
  list.comment = [list.comment, ...orphaned].filter(Boolean).join('\n') || undefined;
  list.flow &&= oldItems.length > 0;
  document.set('sessions', list);

  const text = document.toString(YAML_STYLE);
  const newKeys = keysOf(root, new YamlFile(file.path, text).parse(WorkspaceFile).sessions ?? []);
  const planKeys = tabItems.map((item) => newKeys[list.items.indexOf(item)]);
  await writer.save([
    { path: file.path, text: file.usesCrlf ? text.replaceAll('\n', '\r\n') : text, replaces: file.bytes },
  ]);
  return { path: file.path, unopened, planKeys };
}
