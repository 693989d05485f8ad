import { dirname } from 'node:path';
import { app, clipboard, shell } from 'electron';
import { installShim } from '../../system/home/launchers';
import { pathEntries } from '../../system/processes/environment';
import { appStateOf } from '../app-state';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';

export function appHandlers(recto: Recto, window: AppWindow): HandlersOf<'app' | 'agents' | 'settings' | 'clipboard'> {
  return {
    'app.state': () => appStateOf(recto),
    'app.dismiss': ({ id }) => recto.messages.dismiss(id),
    'app.openLink': ({ url }) => shell.openExternal(url),
    'app.restartHost': () => recto.restorer.update(),
    'app.coverTabs'({ isCovered }) {
      recto.attention.areTabsCovered = isCovered;
      recto.emit('change');
    },
    async 'app.installCommand'() {
      const path = await installShim(recto.home);
      return { path, isOnPath: pathEntries(await recto.loginEnvironment).includes(dirname(path)) };
    },

    async 'app.open'({ dir }) {
      if (dir) await recto.openWorkspace(dir);
      window.show();
    },
    async 'app.quit'({ stopAgents }) {
      await recto.prepareToQuit(stopAgents);
      // After the reply has gone.
      setImmediate(() => app.quit());
      return { pid: process.pid };
    },
    'agents.refresh': () => recto.refreshAgents(),
    'agents.findVersions': () => recto.agentChoices.findVersions(),
    'settings.change': (change) => recto.changeSettings(change),
    'clipboard.paste': () => window.ensureOpen().webContents.paste(),
    'clipboard.write': ({ text }) => clipboard.writeText(text),
  };
}
