import { rootOf } from '../checks/checks';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function checkHandlers({ checks, sessions }: Parts): HandlersOf<'checks'> {
  const { agreements, sending, runner } = checks;
  return {
    'checks.offer': async ({ dir }) => checks.offer(await rootOf(dir)),
    'checks.agree': async ({ dir, ...shown }) => checks.agree(await rootOf(dir), shown),
    'checks.choose': async ({ dir, ...choices }) => agreements.choose(await rootOf(dir), choices),
    'checks.withdraw': async ({ dir }) => checks.withdraw(await rootOf(dir)),
    'checks.decline': () => agreements.ask(undefined),
    'checks.start': async ({ dir }) => checks.start(await rootOf(dir)),
    'checks.stop': async ({ dir, checkId }) => checks.stop(await rootOf(dir), checkId),
    'checks.sendFailures': async ({ dir, checkId }) => ({ id: (await sending.atClick(await rootOf(dir), checkId)).id }),
    'checks.log': ({ checkId, from }) => runner.logs.readPiece(checkId, from),
    'checks.findFiles': async ({ dir, paths }) => checks.findFiles(await rootOf(dir), paths),
    'checks.run': async ({ id }) => checks.run(await rootOf((await sessions.get(id).locate()).checkout)),
  };
}
