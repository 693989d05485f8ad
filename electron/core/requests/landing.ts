import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function landingHandlers({ landings }: Parts): HandlersOf<'landing'> {
  return {
    'landing.read': ({ dir }) => landings.describe(dir),
    'landing.chooseMethod': ({ dir, method }) => landings.chooseMethod(dir, method),
    'landing.commit': ({ dir, ...order }) => landings.commit(dir, order),
    'landing.merge': ({ dir, ...order }) => landings.merge(dir, order),
    'landing.push': ({ dir, ...order }) => landings.push(dir, order),
  };
}
