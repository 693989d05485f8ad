// A host's core knows nothing of its name here. Its folders and conversations get that name on their way in, so that
// none can pass for one of this machine's, and lose it on their way out.
import { Folder } from '@shared/ids';
import { placeOn, splitPlace } from '@shared/places';
import { z } from 'zod';

interface Changes {
  folder(place: string): string;
  host(name: string | undefined): string | undefined;
}

/** Goes by the schema and not by names of keys, since a form's field may be called "dir" too. */
function change(schema: z.core.$ZodType, value: unknown, changes: Changes): unknown {
  if (value === undefined || value === null) return value;
  if (schema === Folder) return changes.folder(value as string);
  const { def } = schema._zod;
  if ('innerType' in def) return change(def.innerType as z.core.$ZodType, value, changes);
  if (schema instanceof z.ZodArray) return (value as unknown[]).map((each) => change(schema.element, each, changes));
  if (schema instanceof z.ZodDiscriminatedUnion) {
    const { discriminator, options } = schema.def;
    const isIt = (option: z.core.$ZodType): boolean =>
      Boolean(option._zod.propValues?.[discriminator]?.has(Object(value)[discriminator]));
    return change(options.find(isIt) ?? z.unknown(), value, changes);
  }
  if (!(schema instanceof z.ZodObject)) return value;
  const changed: Record<string, unknown> = { ...value };
  for (const [key, part] of Object.entries<z.core.$ZodType>(schema.shape)) {
    if (key === 'host') changed.host = changes.host((changed.host as string | null) ?? undefined);
    else if (key in changed) changed[key] = change(part, changed[key], changes);
  }
  return changed;
}

export function fromHost<T>(host: string, schema: z.ZodType, value: T): T {
  // Whatever it sends must read back as a folder of that host's.
  const folder = (path: string): string => placeOn(host, path === '' ? '' : path.replace(/^\/*/, '/'));
  return change(schema, value, { folder, host: () => host }) as T;
}

/** Throws rather than send one machine's folder to another. */
export function toHost<T>({ name, homeFolder }: { name: string; homeFolder: string }, schema: z.ZodType, value: T): T {
  const folder = (place: string): string => {
    const { host, path } = splitPlace(place);
    if (host !== name) throw new Error(`${place} is not a folder on ${name}.`);
    return (path || '~').replace(/^~(?=\/|$)/, () => homeFolder);
  };
  return change(schema, value, { folder, host: () => undefined }) as T;
}

export function hostOfPlace(place: string): string | undefined {
  const { host } = splitPlace(place);
  return process.platform === 'win32' && host?.length === 1 ? undefined : host;
}
