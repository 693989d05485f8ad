import type { Writer } from '../../writer/writer';
import type { Opener } from '../opening/opener';
import type { WorkingSets } from '../opening/working-sets';
import type { Layout } from '../sessions/layout';
import type { Consents } from '../workspaces/consents';
import { listSubfolders } from '../workspaces/folders';
import type { HandlersOf } from './handlers';

export function workspaceHandlers(
  opener: Pick<Opener, 'openWorkspace' | 'closeWorkspace'>,
  workingSets: WorkingSets,
  consents: Pick<Consents, 'decide'>,
  layout: Pick<Layout, 'move'>,
  writer: Pick<Writer, 'save'>,
): HandlersOf<'workspaces'> {
  return {
    'workspaces.open': ({ dir, viewer }) => opener.openWorkspace(dir, { viewer }),
    'workspaces.folders': ({ dir }) => listSubfolders(dir),
    'workspaces.close': ({ dir }) => opener.closeWorkspace(dir),
    'workspaces.move': ({ dir, beforeDir }) => layout.move(dir, beforeDir),
    'workspaces.offer': ({ dir }) => workingSets.offerFor(dir),
    'workspaces.decide': ({ digest, isAgreed }) => consents.decide(digest, isAgreed),
    'workspaces.save': ({ dir, removesUnopened }) => workingSets.save(dir, removesUnopened),
    'workspaces.up': ({ dir, viewer }) => workingSets.up(dir, { viewer }),
    'workspaces.import': async ({ dir, isWritten }) =>
      (await import('../workspaces/tmux-ide')).importTmuxIde(dir, isWritten ? writer : undefined),
  };
}
