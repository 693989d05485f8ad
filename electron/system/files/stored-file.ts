import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import { z } from 'zod';
import { coalesce } from '../scheduling';
import { writeJson } from './atomic-file';
import { listFolder } from './files';
import { parseJsonc } from './jsonc';
import { renamePatiently } from './rename';
import { decodeText } from './text-encoding';

class NewerVersionError extends Error {}

const Versioned = z.looseObject({ version: z.int().optional() });

export interface StoredFormat<T> {
  version: number;
  schema: z.ZodType<T>;
  /** How a `StoredFile` is saved, if not by writing all of it anew. `before` is the value that was last saved. */
  writeChanges?(path: string, value: T, before: T): Promise<void>;
}

/**
 * Reads a versioned file; undefined if there is none. A damaged one is set aside and reported.
 * One from a newer Recto is left as it is, and throws.
 */
export async function readStored<T>(
  path: string,
  format: StoredFormat<T>,
  warn: (message: string) => void,
): Promise<T | undefined> {
  let bytes: Buffer;
  try {
    bytes = await readFile(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
  try {
    const { version = format.version, ...content } = Versioned.parse(parseJsonc(decodeText(bytes)));
    if (version > format.version) {
      throw new NewerVersionError(
        `${path} was written by a newer Recto (format ${version}; this one reads ${format.version}) and was left untouched. Update Recto to use it.`,
      );
    }
    return format.schema.parse(content);
  } catch (error) {
    if (error instanceof NewerVersionError) throw error;
    const aside = `${path}.damaged-${Date.now()}`;
    await renamePatiently(path, aside);
    warn(`${basename(path)} is damaged (${describeInvalid(error)}). It was set aside as ${aside}.`);
    return undefined;
  }
}

/** Every NAME.json in a folder, by NAME. Those from a newer Recto are reported and named, and cost the others nothing. */
export async function readStoredFolder<T>(
  folder: string,
  format: StoredFormat<T>,
  warn: (message: string) => void,
): Promise<{ values: Map<string, T>; newer: Set<string> }> {
  const values = new Map<string, T>();
  const newer = new Set<string>();
  for (const file of (await listFolder(folder)).filter((each) => each.endsWith('.json'))) {
    const name = basename(file, '.json');
    try {
      const value = await readStored(join(folder, file), format, warn);
      if (value) values.set(name, value);
    } catch (error) {
      if (!(error instanceof NewerVersionError)) throw error;
      warn(error.message);
      newer.add(name);
    }
  }
  return { values, newer };
}

export function writeStored<T extends object>(path: string, format: StoredFormat<T>, value: T): Promise<void> {
  return writeJson(path, { version: format.version, ...value });
}

export function describeInvalid(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(error);
}

const RETRY_MS = 5000;

/** A versioned file that is held in memory and written after each change. */
export class StoredFile<T extends object> {
  private written: string;
  private retry: NodeJS.Timeout | undefined;

  private constructor(
    private readonly path: string,
    private readonly format: StoredFormat<T>,
    private readonly warn: (message: string) => void,
    public value: T,
    private readonly isReadOnly: boolean,
  ) {
    this.written = JSON.stringify(value);
  }

  /** A file that cannot be read is never written: the defaults stand in for it, in memory only. */
  static async open<T extends object>(
    path: string,
    format: StoredFormat<T>,
    warn: (message: string) => void,
  ): Promise<StoredFile<T>> {
    try {
      const value = (await readStored(path, format, warn)) ?? format.schema.parse({});
      return new StoredFile(path, format, warn, value, false);
    } catch (error) {
      warn(`${messageOf(error)} Changes to ${basename(path)} will not be saved.`);
      return new StoredFile(path, format, warn, format.schema.parse({}), true);
    }
  }

  /**
   * Resolves once the present value is on disk, and rejects if it could not be written. The first failure is also shown
   * to the user, and the write is then tried again until it succeeds.
   */
  readonly save: () => Promise<void> = coalesce(async () => {
    const text = JSON.stringify(this.value);
    if (text === this.written) return;
    if (this.isReadOnly) throw new Error(`${basename(this.path)} could not be read, so changes to it are not saved.`);
    clearTimeout(this.retry);
    try {
      await (this.format.writeChanges?.(this.path, JSON.parse(text), JSON.parse(this.written)) ??
        writeStored(this.path, this.format, this.value));
      this.written = text;
      this.retry = undefined;
    } catch (error) {
      const message = `${basename(this.path)} could not be saved. ${messageOf(error)}`;
      if (!this.retry) this.warn(`${message} Its last copy is intact.`);
      this.retry = setTimeout(() => void this.saveOrWarn(), RETRY_MS).unref();
      throw new Error(message);
    }
  });

  /** For a change that holds whether or not it is on disk yet. The user has been told of a failure. */
  saveOrWarn(): Promise<void> {
    return this.save().catch(() => {});
  }
}
