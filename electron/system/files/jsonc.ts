import { readFile } from 'node:fs/promises';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { decodeText } from './text-encoding';

/** Parses JSON as people write it, with comments and trailing commas. An error names the line. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new Error(`${problem} on line ${text.slice(0, first.offset).split('\n').length}`);
}

export async function readJsonc(path: string): Promise<unknown> {
  return parseJsonc(decodeText(await readFile(path)));
}
