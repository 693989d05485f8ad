import { EventEmitter } from 'node:events';
import { CheckChoices } from '@shared/check';
import { MergeMethod } from '@shared/landing';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';

const RepositoryChoices = z.looseObject({
  /** As the last task was started. */
  base: z.string().optional(),
  agents: z.array(z.string()).optional(),
  /** By agent. */
  models: z.record(z.string(), z.string()).optional(),
  plansFirst: z.boolean().optional(),
  /** What the user agreed to when they were offered a set-up. Absent until then. */
  setUp: z.object({ command: z.string().optional(), copies: z.array(z.string()) }).optional(),
  /** `agreed` are digests, the latest last. `command` is the one that was given in the window. */
  check: CheckChoices.extend({ agreed: z.array(z.string()), command: z.string().optional() }).optional(),
  /** The digest of a workspace file's check that the inbox is not to ask about again. */
  declinedCheck: z.string().optional(),
  /** Absent until the user has been asked. */
  keepsFetching: z.boolean().optional(),
  mergeMethod: MergeMethod.optional(),
  /** When Recto last fetched it. ISO 8601. */
  fetchedAt: z.string().optional(),
});
export type RepositoryChoices = z.infer<typeof RepositoryChoices>;

const FORMAT = {
  version: 1,
  schema: z.looseObject({ repositories: z.record(z.string(), RepositoryChoices).default({}) }),
};

/** What the user has chosen for each repository, by `repositoryOf`. It is the only writer of `repositories.json`. */
export class Repositories extends EventEmitter<{ change: [] }> {
  private constructor(private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>) {
    super();
  }

  static async open(home: Home, warn: (message: string) => void): Promise<Repositories> {
    return new Repositories(await StoredFile.open(home.path('repositories.json'), FORMAT, warn));
  }

  of(repository: string): RepositoryChoices {
    return this.file.value.repositories[repository] ?? {};
  }

  async change(repository: string, change: RepositoryChoices): Promise<void> {
    this.file.value.repositories[repository] = { ...this.of(repository), ...change };
    this.emit('change');
    await this.file.saveOrWarn();
  }
}
