import { join } from 'node:path';
import { exists, listFolder } from '../../system/files/files';
import { type Environment, homeFolderIn } from '../../system/processes/environment';

export function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolderIn(env), '.claude');
}

/** A conversation has a transcript from its first message on. It may be under any project. */
export async function findTranscript(env: Environment, conversationId: string): Promise<string | undefined> {
  const projects = join(configFolder(env), 'projects');
  const paths = (await listFolder(projects)).map((project) => join(projects, project, `${conversationId}.jsonl`));
  const found = await Promise.all(paths.map(exists));
  return paths[found.indexOf(true)];
}
