// To git a file's name is any bytes. A "name" here is those bytes as Latin-1, which loses none. A "path" is for people.
import { isUtf8 } from 'node:buffer';
import { sep } from 'node:path';

/** Bytes that are not UTF-8 are written in octal, as git does. */
export function pathOf(name: string): string {
  const bytes = Buffer.from(name, 'latin1');
  return isUtf8(bytes)
    ? bytes.toString()
    : name.replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8)}`);
}

/** What the file system is asked for. */
export function fileAt(root: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(root + sep), Buffer.from(name, 'latin1')]);
}

/** The input for a command that was given -z. */
export function asFields(fields: string[]): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');
}
