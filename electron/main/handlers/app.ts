import { app, clipboard, shell } from 'electron';
import { listSubfolders } from '../../workspace/folders';
import { resolveFolder } from '../../workspace/workspaces';
import { appStateOf } from '../app-state';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';

export function appHandlers(
  recto: Recto,
  window: AppWindow,
): HandlersOf<'app' | 'agents' | 'settings' | 'clipboard' | 'workspaces'> {
  const openWorkspace = async (given: string): Promise<void> => {
    const dir = await resolveFolder(given);
    recto.workspaces.show(dir);
    await recto.rememberFolder(dir);
  };
  return {
    'app.state': () => appStateOf(recto),
    'app.dismiss': ({ id }) => recto.messages.dismiss(id),
    'app.openLink': ({ url }) => shell.openExternal(url),
    'app.restartHost': () => recto.restorer.update(),
    'app.coverTabs'({ isCovered }) {
      recto.attention.areTabsCovered = isCovered;
      recto.emit('change');
    },
    async 'app.open'({ dir }) {
      if (dir) await openWorkspace(dir);
      window.show();
    },
    async 'app.quit'({ stopAgents }) {
      await recto.prepareToQuit(stopAgents);
      // After the reply has gone.
      setImmediate(() => app.quit());
      return { pid: process.pid };
    },
    'agents.refresh': () => recto.refreshAgents(),
    'agents.findVersions': () => recto.findVersions(),
    'settings.change': (change) => recto.changeSettings(change),
    'clipboard.paste': () => window.ensureOpen().webContents.paste(),
    'clipboard.write': ({ text }) => clipboard.writeText(text),
    async 'workspaces.pick'() {
      const [dir] = await window.pick({ title: 'Open a workspace', properties: ['openDirectory', 'createDirectory'] });
      if (dir) await openWorkspace(dir);
    },
    'workspaces.folders': ({ dir }) => listSubfolders(dir),
    'workspaces.close': ({ dir }) => recto.workspaces.close(dir),
  };
}
