import { installCommand } from '../../system/home/launchers';
import { appStateOf } from '../app-state';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function appHandlers(parts: Parts): HandlersOf<'app' | 'agents' | 'settings' | 'inbox' | 'viewers'> {
  const { home, host, restorer, attention, settings, agentChoices, messages, login, sessions, pages, checkouts } =
    parts;
  return {
    'app.state': () => appStateOf(parts),
    'app.warn': ({ text }) => messages.add(text),
    'app.note': ({ text }) => messages.note(text),
    'app.dismiss': ({ id }) => messages.dismiss(id),
    'app.restartPtyHost': () => restorer.update(),
    'viewers.look': (look) => parts.viewers.look(look),
    'app.setColors': (colors) => host.setColors(colors),
    'app.installCommand': async () => installCommand(home, await login.environment()),
    async 'app.prepareToQuit'({ stopAgents }) {
      await parts.waitingTasks.stop();
      await restorer.prepareToQuit(stopAgents).catch((error: unknown) => {
        parts.waitingTasks.begin();
        throw error;
      });
      const stores = [pages, checkouts, parts.records];
      await Promise.all([
        sessions.saveOrWarn(),
        settings.save(),
        parts.quotas.save(),
        ...stores.map((store) => store.settled()),
      ]);
    },
    'agents.refresh': () => login.refresh().then(() => agentChoices.findAfresh()),
    'agents.findVersions': () => agentChoices.findVersions(),
    'settings.change': (change) => settings.change(change),
    'inbox.dismiss': ({ key }) => attention.dismiss(key),
  };
}
