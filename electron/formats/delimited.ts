import { LIMITS } from '@shared/limits';
import Papa from 'papaparse';
import { escapeHtml } from './escape';

/** A spreadsheet may name its separator on a first line of its own. */
const SEPARATOR_LINE = /^"?sep=(.)"?\n/i;
/** A tie goes to the earlier, because commas are common in words and numbers too. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 50;
const NUMBER = /^[-+−(]?\p{Sc}?\d[\d.,' \u00a0\u202f]{0,30}(e[-+]?\d+|[%)\p{Sc}])?$/iu;

const filled = (row: string[]): number => row.filter((cell) => cell.trim()).length;
const plain = (text: string): string => `<pre class="plain">${escapeHtml(text)}</pre>`;

/** The one that cuts the most rows. Papa Parse's own guess is thrown by a title, or by decimal commas. */
function separatorOf(text: string): string {
  const shares = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: true });
    return data.filter(({ length }) => length > 1).length / data.length;
  });
  return SEPARATORS[shares.indexOf(Math.max(0.25, ...shares))] ?? ',';
}

function tableOf(rows: string[][]): string {
  // Rows with only a first cell, above the others, are a title.
  const headerAt = rows.findIndex((row) => filled(row.slice(1)) > 0);
  const titles = rows.slice(0, Math.max(0, headerAt));
  const [header = [], ...body] = rows.slice(titles.length);
  const width = body.reduce((most, { length }) => Math.max(most, length), header.length);
  const holdsNumbers = header.map((_, at) => body.every((row) => !row[at]?.trim() || NUMBER.test(row[at].trim())));
  const rowOf = (row: string[], tag: string): string =>
    `<tr>${row.map((cell, at) => `<${tag}${holdsNumbers[at] ? ' class="number"' : ''}>${escapeHtml(cell.trim())}</${tag}>`).join('')}</tr>\n`;
  return [
    ...titles.map((row) => `<p>${escapeHtml(row.join('').trim())}</p>\n`),
    `<table class="data"><thead>${rowOf([...header, ...Array<string>(width - header.length).fill('')], 'th')}</thead>`,
    `<tbody>${body.map((row) => rowOf(row, 'td')).join('')}</tbody></table>`,
  ].join('');
}

/** CSV or TSV as a table. What cannot be part of it follows as plain text, and the page and the warnings say why. */
export function renderDelimited(saved: string, separator?: string): { html: string; warnings: string[] } {
  const [line = '', named] = SEPARATOR_LINE.exec(saved) ?? [];
  const text = saved.slice(line.length);
  const rows: string[][] = [];
  const warnings: string[] = [];
  let [cells, end] = [0, 0];
  const delimiter = named ?? separator ?? separatorOf(text);
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // Most programs write TSV with no quoting, and then a quotation mark is part of its cell.
    fastMode: delimiter === '\t' && Papa.parse(text, { delimiter }).errors.length > 0,
    step({ data, errors, meta }, parser) {
      cells += data.length;
      if (errors.length === 0 && cells <= LIMITS.tableCells) {
        if (filled(data) > 0) rows.push(data);
        end = meta.cursor;
        return;
      }
      const cause =
        errors.length > 0
          ? 'a quotation mark is not closed where its cell ends'
          : `the table is over ${LIMITS.tableCells} cells`;
      warnings.push(
        `From line ${(line + text.slice(0, end)).split('\n').length} on, the file is shown as plain text: ${cause}.`,
      );
      parser.abort();
    },
  });
  const notes = warnings.map((warning) => `<p><small>${escapeHtml(warning)}</small></p>\n`);
  const rest = text.slice(end);
  return { html: [...notes, rows.length > 0 ? tableOf(rows) : '', rest.trim() ? plain(rest) : ''].join(''), warnings };
}
