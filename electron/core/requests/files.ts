import { findInSession } from '../links/file-links';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function fileHandlers({ links, sessions }: Parts): HandlersOf<'files'> {
  return {
    'files.exist': ({ id, paths }) =>
      Promise.all(paths.map(async (path) => (await findInSession(sessions.get(id), path)) !== undefined)),
    'files.open': ({ id, prefersEditor, ...link }) => links.open(sessions.get(id), link, prefersEditor),
    'files.openInTerminal': ({ id, prefersEditor, ...link }) =>
      links.open(sessions.get(id), link, prefersEditor, 'terminal'),
    async 'files.findForEditor'({ id, prefersEditor, ...link }) {
      const { path, paneFormat } = await links.resolve(sessions.get(id), link, prefersEditor);
      return paneFormat ? undefined : path;
    },
  };
}
