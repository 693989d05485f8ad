import type { FileLinks } from '../links/file-links';
import type { Sessions } from '../sessions/sessions';
import type { HandlersOf } from './handlers';

export function fileHandlers(links: FileLinks, sessions: Pick<Sessions, 'get'>): HandlersOf<'files'> {
  return {
    'files.exist': ({ id, paths }) =>
      Promise.all(paths.map(async (path) => (await links.find(sessions.get(id), path)) !== undefined)),
    'files.open': ({ id, prefersEditor, ...place }) => links.open(sessions.get(id), place, prefersEditor),
    'files.openInTerminal': ({ id, prefersEditor, ...place }) =>
      links.open(sessions.get(id), place, prefersEditor, 'terminal'),
    async 'files.findForEditor'({ id, prefersEditor, ...place }) {
      const { path, paneFormat } = await links.resolve(sessions.get(id), place, prefersEditor);
      return paneFormat ? undefined : path;
    },
  };
}
