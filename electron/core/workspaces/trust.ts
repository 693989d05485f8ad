import { createHash } from 'node:crypto';
import type { Plan } from '@shared/workspace';
import { z } from 'zod';
import { readStored, writeStored } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';

const FORMAT = { version: 1, schema: z.looseObject({ digests: z.record(z.string(), z.string()).default({}) }) };

/** A digest of all that decides what runs. Titles, focus, order and comments may change freely. */
export function digestOf({ before, env, sessions, worktree }: Plan): string {
  const commands = sessions
    .map((each) => JSON.stringify([each.agent, each.args, each.line, each.dir, each.env]))
    .sort();
  return createHash('sha256')
    .update(JSON.stringify([before, env, commands, ...(worktree ? [worktree] : [])]))
    .digest('hex');
}

/** The workspace files that the user has agreed to. It is the only writer of `trusted.json`. */
export class Trust {
  private readonly path: string;

  constructor(
    home: Home,
    private readonly warn: (message: string) => void,
  ) {
    this.path = home.path('trusted.json');
  }

  async agreedDigest(workspace: string): Promise<string | undefined> {
    return (await this.read())[workspace];
  }

  async agree(workspace: string, digest: string): Promise<void> {
    await writeStored(this.path, FORMAT, { digests: { ...(await this.read()), [workspace]: digest } });
  }

  private async read(): Promise<Record<string, string>> {
    return (await readStored(this.path, FORMAT, this.warn))?.digests ?? {};
  }
}
