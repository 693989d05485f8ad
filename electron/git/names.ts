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

/** The input for a command that reads a name or an id from each line. */
export function asLines(lines: string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\n`).join(''), 'latin1');
}

export function nameOf(path: string): string {
  return Buffer.from(path).toString('latin1');
}

/** As git writes a name that has a quote, a backslash or a control character in it. */
export function quoted(name: string): string {
  const spell = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const spelt = name.replace(/[\x00-\x1f"\\]/g, spell);
  return spelt === name ? name : `"${spelt}"`;
}

/** The folders that a name is in, the outermost first. */
export function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
