import type { AppState } from '@shared/app-state';
import type { AgentChoices } from '../../agents/agent-choices';
import type { PtyHostLink } from '../../pty-host/host-link';
import type { Home } from '../../system/home/home';
import { installCommand } from '../../system/home/launchers';
import type { Environment } from '../../system/processes/environment';
import type { Attention } from '../attention/attention';
import type { Restorer } from '../sessions/restore';
import type { Viewers } from '../sessions/viewers';
import type { SettingsStore } from '../settings/settings-store';
import type { HandlersOf } from './handlers';

interface Parts {
  home: Home;
  host: Pick<PtyHostLink, 'setColors'>;
  restorer: Pick<Restorer, 'update'>;
  attention: Pick<Attention, 'dismiss'>;
  viewers: Pick<Viewers, 'look'>;
  settings: Pick<SettingsStore, 'change'>;
  agentChoices: Pick<AgentChoices, 'findAfresh' | 'findVersions'>;
  messages: { add(text: string): void; dismiss(id: number): void };
  login: { environment(): Promise<Environment>; refresh(): Promise<void> };
  state(): AppState;
  prepareToQuit(stopAgents: boolean): Promise<void>;
}

export function appHandlers(parts: Parts): HandlersOf<'app' | 'agents' | 'settings' | 'inbox' | 'viewers'> {
  const { home, host, restorer, attention, settings, agentChoices, messages, login } = parts;
  return {
    'app.state': parts.state,
    'app.warn': ({ text }) => messages.add(text),
    'app.dismiss': ({ id }) => messages.dismiss(id),
    'app.restartHost': () => restorer.update(),
    'viewers.look': (look) => parts.viewers.look(look),
    'app.setColors': (colors) => host.setColors(colors),
    'app.installCommand': async () => installCommand(home, await login.environment()),
    'app.prepareToQuit': ({ stopAgents }) => parts.prepareToQuit(stopAgents),
    'agents.refresh': () => login.refresh().then(() => agentChoices.findAfresh()),
    'agents.findVersions': () => agentChoices.findVersions(),
    'settings.change': (change) => settings.change(change),
    'inbox.dismiss': ({ key }) => attention.dismiss(key),
  };
}
