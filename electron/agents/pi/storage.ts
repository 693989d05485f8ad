import { join, resolve } from 'node:path';
import { z } from 'zod';
import { expandHome, listFolder, readJson } from '../../system/files/files';
import { type Environment, homeFolderIn } from '../../system/processes/environment';
import type { TranscriptFile } from '../file-history';

const PiSettings = z.object({ sessionDir: z.string() });

/** With a `dir`, as Pi finds it when it is started there. */
export async function sessionsFolder(env: Environment, dir?: string): Promise<string> {
  const own = expandHome(env.PI_CODING_AGENT_DIR || join(homeFolderIn(env), '.pi', 'agent'));
  const setIn = async (folder: string): Promise<string | undefined> =>
    (await readJson(join(folder, 'settings.json'), PiSettings))?.sessionDir;
  const chosen = env.PI_CODING_AGENT_SESSION_DIR || (dir && (await setIn(join(dir, '.pi')))) || (await setIn(own));
  return chosen ? resolve(dir ?? homeFolderIn(env), expandHome(chosen)) : join(own, 'sessions');
}

export function idOfTranscript(name: string): string | undefined {
  return /^(?:[^/]+\/)?[\dTZ-]+_([^/]+)\.jsonl$/.exec(name)?.[1];
}

/** They lie in a folder for each project, or else directly in one that the user has chosen. */
export async function transcriptsIn(folder: string, isTop = true): Promise<TranscriptFile[]> {
  const found = (await listFolder(folder)).map((name) => {
    const [id, path] = [idOfTranscript(name), join(folder, name)];
    return id ? [{ id, path, top: path }] : isTop ? transcriptsIn(path, false) : [];
  });
  return (await Promise.all(found)).flat();
}
