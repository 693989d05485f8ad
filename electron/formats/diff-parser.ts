import { withoutColors } from './escape';

export interface DiffLine {
  kind: 'add' | 'remove' | 'same' | 'hunk' | 'note';
  text: string;
  oldLine?: number;
  newLine?: number;
}

export interface DiffFile {
  /** Empty for the text before the first file, such as a commit's message. */
  path: string;
  oldPath?: string;
  lines: DiffLine[];
}

/** Each part is bounded, or a long line of digits would be tried in every way that it can be split. */
const HUNK = /^@@+ -(\d{1,12})(?:,(\d{1,12}))?.{0,200}? \+(\d{1,12})(?:,(\d{1,12}))? @@/;
const KINDS: Record<string, DiffLine['kind']> = { '+': 'add', '-': 'remove', ' ': 'same', '': 'same' };
const ESCAPES: Record<string, string> = { t: '\t', n: '\n' };

/** Git quotes a name that is not ASCII, and writes its bytes in octal. */
function pathIn(header: string): string | undefined {
  let path = header.replace(/\t.*/, '').trimEnd();
  if (path.startsWith('"')) {
    const bytes = Buffer.from(path.slice(1, -1)).toString('latin1');
    const unescaped = bytes.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
    path = Buffer.from(unescaped, 'latin1').toString();
  }
  return path === '/dev/null' ? undefined : path.replace(/^[ab]\//, '');
}

/** Reads unified diffs and patches. Strict parsers refuse the wrong line counts that a model's own diffs often have. */
export function parseDiff(text: string): DiffFile[] {
  const rows = withoutColors(text).split('\n');
  while (rows.at(-1) === '') rows.pop();
  let file: DiffFile = { path: '', lines: [] };
  const files = [file];
  let hunk: { oldLine: number; newLine: number; oldLeft: number; newLeft: number } | undefined;
  let awaitsNames = false;
  const begin = (path: string): void => {
    file = { path, lines: [] };
    files.push(file);
    hunk = undefined;
  };

  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] ?? '';
    const isSpent = !hunk || (hunk.oldLeft <= 0 && hunk.newLeft <= 0);
    const range = HUNK.exec(row);
    const kind = KINDS[row.slice(0, 1)];
    if (row.startsWith('diff --git ')) {
      begin(pathIn(/ ("?b\/.*)$/s.exec(row)?.[1] ?? row.slice(11)) ?? '');
      awaitsNames = true;
    } else if (
      row.startsWith('--- ') &&
      rows[at + 1]?.startsWith('+++ ') &&
      (isSpent || rows[at + 2]?.startsWith('@@'))
    ) {
      const [oldPath, newPath] = [pathIn(row.slice(4)), pathIn(rows[++at]?.slice(4) ?? '')];
      if (!awaitsNames) begin('');
      Object.assign(file, { path: newPath ?? oldPath ?? '', oldPath });
      awaitsNames = false;
    } else if (range) {
      const [oldLine = 0, oldLeft = 1, newLine = 0, newLeft = 1] = range.slice(1).map((part) => Number(part ?? 1));
      hunk = { oldLine, oldLeft, newLine, newLeft };
      awaitsNames = false;
      file.lines.push({ kind: 'hunk', text: row });
    } else if (hunk && kind && !(isSpent && (row === '' || row === '-- '))) {
      const [inOld, inNew] = [kind !== 'add', kind !== 'remove'];
      file.lines.push({
        kind,
        text: row.slice(1),
        oldLine: inOld ? hunk.oldLine++ : undefined,
        newLine: inNew ? hunk.newLine++ : undefined,
      });
      hunk.oldLeft -= Number(inOld);
      hunk.newLeft -= Number(inNew);
    } else if (hunk && row.startsWith('\\')) {
      file.lines.push({ kind: 'note', text: row });
    } else if (!/^index [0-9a-f]+\.\./.test(row)) {
      // Text after a hunk is not the file's: it is a signature, or the next commit.
      if (hunk) begin('');
      file.lines.push({ kind: 'note', text: row });
    }
  }
  return files.filter(({ path, lines }) => path || lines.some((line) => line.text.trim()));
}
