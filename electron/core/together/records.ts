// Each repository's last check together. It is the only writer of `checks/together.json`.
import { ObjectId } from '@shared/ids';
import { TogetherView } from '@shared/together';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';

const TogetherRecord = z.looseObject({
  view: TogetherView,
  base: z.string(),
  /** What it ran on: the command's digest, the base's latest commits, and by task id each one's files and fork point. */
  digest: z.string(),
  tips: z.array(ObjectId),
  works: z.record(z.string(), z.object({ tree: ObjectId, fork: ObjectId })),
  /** The local base's commit, and its files after each task's landing. Absent if those would not end as the checked ones. */
  course: z.object({ from: ObjectId, trees: z.array(ObjectId) }).optional(),
  isDismissed: z.boolean().optional(),
});
export type TogetherRecord = z.infer<typeof TogetherRecord>;

const FORMAT = {
  version: 1,
  schema: z.looseObject({ repositories: z.record(z.string(), TogetherRecord).default({}) }),
};
export type TogetherFile = StoredFile<z.infer<typeof FORMAT.schema>>;

export async function openTogetherFile(home: Home, warn: (message: string) => void): Promise<TogetherFile> {
  const file = await StoredFile.open(home.path('checks', 'together.json'), FORMAT, warn);
  for (const { view } of Object.values(file.value.repositories)) {
    if (view.state === 'running') Object.assign(view, { state: 'stopped', headline: 'Recto was closed while it ran.' });
    if (view.landing?.state === 'running')
      Object.assign(view.landing, {
        state: 'stopped',
        problem: 'Recto was closed. The next task may have landed too.',
      });
  }
  return file;
}
