import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DeletedConversation } from '@shared/history';
import { conversationKey } from '@shared/page';
import { writeJson } from '../../system/files/atomic-file';
import { listFolder, readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { type Manifest, readArchive } from './export/archive';

const LABEL_ENDING = '.json';

/** An archive's manifest comes last in it, so what a list needs is also kept in a small file beside it. */
export async function labelArchive(archive: string, manifest: Manifest): Promise<DeletedConversation> {
  const { agent, ids, title, name, dir, createdAt } = manifest;
  const label = { agent, id: ids[0], title: name ?? title, dir, deletedAt: createdAt };
  await writeJson(archive + LABEL_ENDING, label).catch(logError);
  return label;
}

/** The latest archive of each conversation in the folder, the latest first. One that cannot be read is left out. */
export async function archivesIn(folder: string): Promise<(DeletedConversation & { archive: string })[]> {
  const names = await listFolder(folder);
  const found: (DeletedConversation & { archive: string })[] = [];
  for (const name of names) {
    const archive = join(folder, name);
    // The user has removed its archive, and the title must not outlast that.
    if (name.endsWith(`.tar.gz${LABEL_ENDING}`) && !names.includes(name.slice(0, -LABEL_ENDING.length)))
      await rm(archive, { force: true });
    if (!name.endsWith('.tar.gz')) continue;
    const label =
      (await readJson(archive + LABEL_ENDING, DeletedConversation)) ??
      (await readArchive(archive).then((manifest) => labelArchive(archive, manifest), logError));
    if (label) found.push({ ...label, archive });
  }
  found.sort((a, b) => b.deletedAt.localeCompare(a.deletedAt));
  return [...Map.groupBy(found, conversationKey).values()].flatMap((own) => own.slice(0, 1));
}
