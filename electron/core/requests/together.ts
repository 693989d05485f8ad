import { resolveFolder } from '../../system/files/files';
import { rootOf } from '../checks/checks';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function togetherHandlers({ together, checks, records }: Parts): HandlersOf<'together'> {
  // A bare repository is no checkout.
  const repositoryAt = async (dir: string): Promise<string> =>
    records.unarchived.some(({ repository }) => repository === dir)
      ? dir
      : checks.agreements.repositoryAt(await rootOf(await resolveFolder(dir)));
  return {
    'together.start': async ({ dir }) => together.start(await repositoryAt(dir)),
    'together.run': async ({ dir }) => together.run(await repositoryAt(dir)),
    'together.stop': async ({ dir, id }) => together.stop(await repositoryAt(dir), id),
    'together.dismiss': async ({ dir, id }) => together.dismiss(await repositoryAt(dir), id),
    'together.send': async ({ dir, id, to }) => ({ id: (await together.send(await repositoryAt(dir), id, to)).id }),
    'together.plan': async ({ dir, id }) => together.plan(await repositoryAt(dir), id),
    'together.land': async ({ dir, ...order }) => together.land(await repositoryAt(dir), order),
  };
}
