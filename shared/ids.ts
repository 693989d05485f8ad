import { z } from 'zod';

/** A session, conversation, agent or request id: safe as a path segment and as an argument. */
export const Id = z.string().regex(/^[A-Za-z0-9][\w-]{0,99}$/, 'is not a valid id');

/** A page's or answer's name. People name the files that they drop in, so any one visible file name will do. */
export const FileName = z.string().regex(/^[^./\\\0][^/\\\0]{0,254}$/, 'is not a valid name');

export function isId(text: unknown): text is string {
  return Id.safeParse(text).success;
}

/** A folder's path. A host's becomes `host:path` on its way to the window, wherever a schema has this very object. */
export const Folder = z.string();

/** A git object's id. Nothing else that comes from the window or from a file reaches git's command line as one. */
export const ObjectId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
