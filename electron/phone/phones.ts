// The way in to all that serves phones. Until that is turned on or asked about, nothing else here is loaded.
import type { AppState } from '@shared/app-state';
import { pairingRequests } from '@shared/pairing';
import type { Core } from '../core/core';
import { logError } from '../system/files/log';
import type { Handlers } from '../system/link/calls';
import type { PhoneOptions, PhoneService } from './service';

// The tests run this built, with no window.
export { pairingRequests };

type PairingHandlers = Handlers<typeof pairingRequests>;

/** Serves phones for as long as the settings say so. The handlers that it gives are for the window alone. */
export function servePhones(core: Core, options: PhoneOptions): PairingHandlers {
  let service: Promise<PhoneService> | undefined;
  const load = (): Promise<PhoneService> =>
    (service ??= import('./service').then(({ PhoneService }) => PhoneService.open(core, options)));
  const follow = ({ settings }: AppState): void => {
    if (service || settings.phone.enabled)
      load()
        .then((loaded) => loaded.follow(settings.phone))
        .catch(logError);
  };
  core.events.on('state', follow);
  Promise.resolve(core.requests['app.state']()).then(follow, logError);
  const names = Object.keys(pairingRequests) as (keyof PairingHandlers)[];
  const handlerOf = (name: keyof PairingHandlers) => async (input: never) => (await load()).requests[name](input);
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as PairingHandlers;
}
