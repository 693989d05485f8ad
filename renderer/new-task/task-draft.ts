// The prompt and its images outlast a stray Escape, a failed start and a restart.
import { Attachment } from '@shared/composer';
import { LIMITS } from '@shared/limits';
import { splitPlace } from '@shared/places';
import { z } from 'zod';
import { create } from 'zustand';
import { takeFilesTo } from '../base/attachments';
import { request } from '../base/bridge';
import { keepText, keptValue } from '../base/kept-text';

const KEPT_PROMPT = 'task-prompt';
const KEPT_IMAGES = 'task-images';
const KEPT_MODELS = 'task-models';
const MODELS_KEPT = 8;

/** `host` is the machine that it is stored on. */
const DraftImage = Attachment.extend({ host: z.string().optional() });
type DraftImage = z.infer<typeof DraftImage>;

export interface TaskDraft {
  prompt: string;
  images: DraftImage[];
}

/** For storing an image again, if the user then picks a repository on another machine. */
const originals = new WeakMap<DraftImage, File>();
let attaching: Promise<unknown> = Promise.resolve();

export const useTaskDraft = create<TaskDraft>()(() => ({
  prompt: localStorage.getItem(KEPT_PROMPT) ?? '',
  images: keptValue(KEPT_IMAGES, z.array(DraftImage)) ?? [],
}));

export function editTaskDraft(change: Partial<TaskDraft>): void {
  useTaskDraft.setState(change);
  const { prompt, images } = useTaskDraft.getState();
  keepText(KEPT_PROMPT, prompt);
  keepText(KEPT_IMAGES, JSON.stringify(images));
}

async function storeFor(dir: string, file: File): Promise<{ images: DraftImage[]; text: string }> {
  const { host } = splitPlace(dir);
  const { images, text } = await takeFilesTo([file], {
    isOnHost: host !== undefined,
    store: (upload, isImage) => request('newTask.store', { dir, ...upload, isImage }),
  });
  const placed = images.map((image) => ({ ...image, host }));
  for (const image of placed) originals.set(image, file);
  return { images: placed, text };
}

export function attachToDraft(dir: string, files: File[]): Promise<void> {
  const attached = attaching.then(async () => {
    for (const file of files) {
      const added = await storeFor(dir, file);
      const { prompt, images } = useTaskDraft.getState();
      if (images.length + added.images.length > LIMITS.answerImages)
        throw new Error(`A prompt takes up to ${LIMITS.answerImages} images, so ${file.name} was not attached.`);
      const gap = added.text && /\S$/.test(prompt) ? ' ' : '';
      editTaskDraft({ prompt: prompt + gap + added.text, images: [...images, ...added.images] });
    }
  });
  attaching = attached.catch(() => {});
  return attached;
}

/** The draft, once all that was pasted has been stored. */
export async function settledDraft(): Promise<TaskDraft> {
  await attaching;
  return useTaskDraft.getState();
}

/** The draft's images, as the machine of `dir` has them. */
export async function imagesFor(dir: string, { images }: TaskDraft): Promise<Attachment[]> {
  const stored: Attachment[] = [];
  for (const image of images) {
    const original = originals.get(image);
    if (image.host === splitPlace(dir).host) stored.push(image);
    else if (original) stored.push(...(await storeFor(dir, original)).images);
    else throw new Error(`${image.name} was attached for another machine. Remove it, and attach it again.`);
  }
  return stored;
}

/** What was entered while the task started stays. */
export function clearStarted(started: TaskDraft): void {
  const { prompt, images } = useTaskDraft.getState();
  editTaskDraft({
    prompt: prompt.startsWith(started.prompt) ? prompt.slice(started.prompt.length) : prompt,
    images: images.filter((image) => !started.images.some(({ path }) => path === image.path)),
  });
}

/** By agent, the latest first. */
export function usedModels(): Record<string, string[]> {
  return keptValue(KEPT_MODELS, z.record(z.string(), z.array(z.string()))) ?? {};
}

export function noteModels(models: Record<string, string>): void {
  const used = usedModels();
  for (const [agent, model] of Object.entries(models))
    used[agent] = [...new Set([model.trim(), ...(used[agent] ?? [])])].filter(Boolean).slice(0, MODELS_KEPT);
  localStorage.setItem(KEPT_MODELS, JSON.stringify(used));
}
