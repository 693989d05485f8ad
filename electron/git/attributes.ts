import type { Checkout } from './checkout';
import { asFields } from './names';

/** A file's attributes from .gitattributes. A value is "set", "unset", or what was written after "=". */
export type Attributes<Name extends string> = Partial<Record<Name, string>>;

/** For each file, in order. */
export async function attributesOf<Name extends string>(
  { look }: Checkout,
  files: string[],
  wanted: Name[],
): Promise<Attributes<Name>[]> {
  if (files.length === 0) return [];
  const fields = await look.fields(['check-attr', '-z', '--stdin', ...wanted], { input: asFields(files) });
  return files.map((_, file) => {
    const values = wanted.map((name, at) => [name, fields[(file * wanted.length + at) * 3 + 2]]);
    return Object.fromEntries(values.filter(([, value]) => value !== 'unspecified'));
  });
}

/** Whether git would run a program for a file whose `filter` attribute is this. */
export function isFilter({ settings }: Checkout, filter: string | undefined): boolean {
  return filter !== undefined && ['process', 'clean', 'smudge'].some((key) => settings.get(`filter.${filter}.${key}`));
}
