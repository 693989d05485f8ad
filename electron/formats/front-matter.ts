import { escapeHtml } from './escape';

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n((?:\s*#.*\n){0,1000}[\w"'-]+\s*[:=][\s\S]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const TITLE = /^title\s*[:=]\s*(["']?)(.*)\1\s*$/im;

/** Takes the front matter off a page. `html` shows its fields but the title, each as it was written. */
export function splitFrontMatter(source: string): { title?: string; html: string; body: string } {
  const [matter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? [];
  const rows = fields
    .replace(TITLE, '')
    .split(/\n(?=[\w"'-]+[ \t]*[:=])/)
    .filter((field) => field.trim())
    .map((field) => {
      const [, name = '', value = field] = /^([\w"'-]+)[ \t]*[:=](.*)$/s.exec(field) ?? [];
      return `<dt>${escapeHtml(name)}</dt> <dd>${escapeHtml(value.trim())}</dd>\n`;
    });
  return {
    title: TITLE.exec(fields)?.[2],
    html: rows.length > 0 ? `<dl class="front-matter">${rows.join('')}</dl>\n` : '',
    body: source.slice(matter.length),
  };
}
