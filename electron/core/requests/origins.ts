import { backgroundOf } from '../origins/background';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function originHandlers({ origins, sessions, timelines, pages }: Parts): HandlersOf<'origins'> {
  return {
    'origins.ofLine': ({ id, ...line }) => origins.ofLine({ dir: sessions.get(id).folders.checkout, ...line }),
    'origins.ofLineIn': (line) => origins.ofLine(line),
    'origins.background': ({ conversation, at }) => backgroundOf({ timelines, pages }, conversation, at),
  };
}
