import type { Parts } from '../parts';
import { listSubfolders } from '../workspaces/folders';
import type { HandlersOf } from './handlers';

export function workspaceHandlers({
  opener,
  workingSets,
  consents,
  sessions,
  writer,
}: Parts): HandlersOf<'workspaces'> {
  return {
    'workspaces.open': ({ dir, viewer }) => opener.openWorkspace(dir, { viewer }),
    'workspaces.folders': ({ dir }) => listSubfolders(dir),
    'workspaces.close': ({ dir }) => opener.closeWorkspace(dir),
    'workspaces.move': ({ dir, beforeDir }) => sessions.layout.move(dir, beforeDir),
    'workspaces.offer': ({ dir }) => workingSets.offerFor(dir),
    'workspaces.decide': ({ digest, isAgreed }) => consents.decide(digest, isAgreed),
    'workspaces.save': ({ dir, removesUnopened }) => workingSets.save(dir, removesUnopened),
    'workspaces.up': ({ dir, viewer }) => workingSets.up(dir, { viewer }),
    'workspaces.import': async ({ dir, isWritten }) =>
      (await import('../workspaces/tmux-ide')).importTmuxIde(dir, isWritten ? writer : undefined),
  };
}
