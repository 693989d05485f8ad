import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Id } from '@shared/ids';
import { Glance } from '../jsonl-glance';

export const SUBAGENT_FILE = /^agent-.*\.jsonl$/;

/** Claude Code 2.0 put a subagent's file beside its parent's, and only the records in it say whose it is. */
export class LooseSubagents {
  /** A cache, which is safe because a file's first record never changes. */
  private readonly parents = new Map<string, string | undefined>();

  /** The paths of those among a project's `names`, by their parent's id. */
  async byParent(project: string, names: Iterable<string>): Promise<Map<string | undefined, string[]>> {
    const paths = [...names].filter((name) => SUBAGENT_FILE.test(name)).map((name) => join(project, name));
    for (const path of paths) if (!this.parents.get(path)) this.parents.set(path, await parentOf(path));
    return Map.groupBy(paths.sort(), (path) => this.parents.get(path));
  }
}

async function parentOf(path: string): Promise<string | undefined> {
  try {
    const glance = await Glance.at(path, statSync(path).size);
    return glance.first('"sessionId"', ({ sessionId }) => Id.safeParse(sessionId).data);
  } catch {
    // A file that cannot be read names no conversation to report this on, and must not hide the rest of its project.
    return undefined;
  }
}
