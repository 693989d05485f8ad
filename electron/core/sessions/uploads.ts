import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Attachment } from '@shared/composer';
import { Refusal } from '@shared/errors';
import { DAY_MS, formatBytes, LIMITS } from '@shared/limits';
import { endingOfAttachedImage } from '../../formats/attached-image';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, listFolder } from '../../system/files/files';
import type { Home } from '../../system/home/home';

/** An attached image's file: the time, a random part and the image's ending. A dropped file has its own name too. */
const ATTACHED_IMAGE = /^(\d{13})-[0-9a-f]{6}\.(?!txt$)\w+$/;

/** Keeps a copy of an attached image, under a name that no agent can misread. The original may be gone by sending time. */
export async function storeImage(home: Home, name: string, bytes: Uint8Array): Promise<Attachment> {
  return store(home, name, endingOfAttachedImage(name, bytes), bytes);
}

/** Keeps text that is too long for a message as a file, whose path goes with the message. */
export async function storeText(home: Home, text: string): Promise<Attachment> {
  const bytes = Buffer.from(text);
  const size = formatBytes(bytes.length);
  if (bytes.length > LIMITS.imageBytes)
    throw new Error(`The text is ${size}, over the limit of ${formatBytes(LIMITS.imageBytes)} for an attachment.`);
  return store(home, `Text, ${size}`, '.txt', bytes);
}

/** The file's own name stays at the end of the path, since that tells an agent what it is. */
export async function storeFile(home: Home, name: string, bytes: Uint8Array): Promise<Attachment> {
  if (bytes.length > LIMITS.imageBytes)
    throw new Error(`${name} is ${formatBytes(bytes.length)}, over the limit of ${formatBytes(LIMITS.imageBytes)}.`);
  return store(home, name, `-${name.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(-60)}`, bytes);
}

/** Refuses any path but that of a file which is kept here. */
export async function checkUploads(home: Home, attachments: Attachment[]): Promise<void> {
  for (const { path, name } of attachments)
    if (dirname(path) !== home.path('uploads') || !(await exists(path)))
      throw new Refusal(`${name} is no longer kept. Remove it, and attach it again.`);
}

async function store(home: Home, name: string, ending: string, bytes: Uint8Array): Promise<Attachment> {
  const path = home.path('uploads', `${Date.now()}-${randomBytes(3).toString('hex')}${ending}`);
  await writeAtomically(path, bytes);
  return { path, name };
}

/**
 * Removes old attached images, of which the agent has its own copy, unless an unsent message still holds them. Text and
 * dropped files stay, since the conversation has only their paths.
 */
export async function sweepUploads(
  home: Home,
  inUse: Pick<Attachment, 'path'>[],
  now: number = Date.now(),
): Promise<void> {
  for (const name of await listFolder(home.path('uploads'))) {
    const path = home.path('uploads', name);
    const isOld = now - Number(ATTACHED_IMAGE.exec(name)?.[1]) > LIMITS.imageKeptDays * DAY_MS;
    if (isOld && !inUse.some((image) => image.path === path)) await rm(path, { force: true });
  }
}
