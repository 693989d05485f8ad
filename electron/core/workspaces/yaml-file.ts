import { realpath } from 'node:fs/promises';
import { messageOf } from '@shared/errors';
import { type Document, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { readRegularFile } from '../../system/files/files';
import { decodeText, withUnixLineEndings } from '../../system/files/text-encoding';

const MAX_BYTES = 1 << 20;

export type KeyPath = PropertyKey[];

export interface Problem {
  file: string;
  line: number;
  key: string;
  message: string;
}

export class YamlError extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map(({ file, line, key, message }) => `${file}:${line}: ${key && `${key}: `}${message}`).join('\n'));
  }
}

export function keyName(path: KeyPath): string {
  return path.map((part, at) => (typeof part === 'number' ? `[${part}]` : `${at ? '.' : ''}${String(part)}`)).join('');
}

/** YAML takes only plain spaces for indentation and after a colon, but editors and web pages put others there. */
function withPlainSpaces(text: string): string {
  return text.replace(/^[ \t\u00a0]*(-[ \t\u00a0]+)?([\w"-]+:[\t\u00a0])?/gm, (start) =>
    start
      .replaceAll('\u00a0', ' ')
      .replace(/(?<=[-:])\t/g, ' ')
      .replaceAll('\t', '  '),
  );
}

/** A YAML file that people write, and the lines that its keys are on. */
export class YamlFile {
  readonly document: Document;
  private lines = new LineCounter();

  constructor(
    readonly path: string,
    private readonly text: string,
    /** As they are on disk, if it was read from there. */
    readonly bytes?: Buffer,
  ) {
    const parse = (source: string): Document => {
      this.lines = new LineCounter();
      return parseDocument(source, { lineCounter: this.lines, merge: true, prettyErrors: false });
    };
    const asWritten = parse(text);
    this.document = asWritten.errors.length > 0 || text.includes('\u00a0') ? parse(withPlainSpaces(text)) : asWritten;
    const [error] = this.document.errors;
    if (!error) return;
    const { line } = this.lines.linePos(error.pos[0]);
    const key = /^[\s-]*([\w-]+)\s*:/.exec(this.text.split('\n')[line - 1] ?? '')?.[1] ?? '';
    throw new YamlError([{ file: path, line, key, message: `expected valid YAML (${error.message})` }]);
  }

  static async read(path: string): Promise<YamlFile> {
    const bytes = await readRegularFile(await realpath(path), MAX_BYTES);
    return new YamlFile(path, withUnixLineEndings(decodeText(bytes)), bytes);
  }

  get usesCrlf(): boolean {
    return this.bytes?.includes('\r') ?? false;
  }

  /** The content with every scalar as it was written, so that `1.10` and `007` stay that. A key with no value is absent. */
  get value(): unknown {
    const copy = this.document.clone();
    visit(copy, {
      Pair: (_key, { value }) =>
        value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined,
      Scalar(_key, node) {
        if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
      },
    });
    try {
      return copy.toJS() ?? {};
    } catch (error) {
      throw new YamlError([this.problemAt([], `expected valid YAML (${messageOf(error)})`)]);
    }
  }

  /** Throws every problem at once. */
  parse<T>(schema: z.ZodType<T>): T {
    const { data, error } = schema.safeParse(this.value);
    if (!error) return data;
    const problems = error.issues.flatMap((issue) => {
      const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
      return paths.map((path) =>
        this.problemAt(
          path,
          issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message,
        ),
      );
    });
    throw new YamlError(problems.sort((a, b) => a.line - b.line));
  }

  problemAt(path: KeyPath, message: string): Problem {
    return { file: this.path, line: this.lineOf(path), key: keyName(path), message };
  }

  /** The line of a key, or of the nearest one above it that is there. */
  lineOf(path: KeyPath): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const part of path) {
      const item: unknown = isMap(node)
        ? node.items.find(({ key }) => String(key) === part)
        : isSeq(node) && node.items[Number(part)];
      const start = isPair(item) ? item.key : item;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = isPair(item) ? item.value : item;
    }
    return Math.max(1, this.lines.linePos(offset).line);
  }
}
