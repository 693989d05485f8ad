import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '@shared/errors';
import { WrittenSettings } from '@shared/usable-settings';
import { applyEdits, modify } from 'jsonc-parser';
import { writeAtomically } from '../../system/files/atomic-file';
import { parseJsonc } from '../../system/files/jsonc';
import type { StoredFormat } from '../../system/files/stored-file';
import { decodeText } from '../../system/files/text-encoding';

const VERSION = 1;

/** The user edits this file too. So only the keys that changed are written, into the text as it is on disk now. */
async function writeChanges(path: string, value: WrittenSettings, before: WrittenSettings): Promise<void> {
  const onDisk = await readFile(path).then(decodeText, (error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  let text = onDisk?.trim() ? onDisk : `${JSON.stringify({ version: VERSION, ...before }, null, 2)}\n`;
  // A file that the user is half-way through editing is left alone, and tried again later.
  WrittenSettings.parse(parseJsonc(text));
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const key of Object.keys({ ...before, ...value })) {
    if (!isDeepStrictEqual(value[key], before[key]))
      text = applyEdits(text, modify(text, [key], value[key], { formattingOptions }));
  }
  await writeAtomically(path, text);
}

export const SETTINGS_FORMAT: StoredFormat<WrittenSettings> = {
  version: VERSION,
  schema: WrittenSettings,
  writeChanges,
};
