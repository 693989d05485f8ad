import { cleanTitle } from '@shared/titles';
import styles from '../../../../resources/export.css?raw';
import { escapeHtml } from '../../../formats/escape';
import { isImage } from '../../../formats/formats';
import { messageHtml } from '../../../formats/message-markdown';
import { stillLookOf } from '../../../formats/page-look';
import { decodePage } from '../../../formats/page-text';
import { renderPage, renderText } from '../../../formats/render';
import type { PageContent } from '../stored-pages';
import type { Layout } from './layout';
import { factsOf, headingOf, timeOf } from './layout';
import { redact } from './redact';

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'";

/** In a frame that runs nothing and, under the file's policy, loads nothing. */
async function framed({ bytes, format }: PageContent, title: string): Promise<string> {
  const page = await (isImage(format)
    ? renderPage(bytes, format)
    : renderText(redact(decodePage(bytes, format)), format));
  const document = `<!doctype html><style>${stillLookOf(page)}</style>${page.html}`;
  return `<iframe sandbox title="${escapeHtml(title)}" srcdoc="${escapeHtml(document)}"></iframe>`;
}

function plain(text: string | undefined): string {
  return text ? `<pre>${escapeHtml(text)}</pre>` : '';
}

export const htmlLayout: Layout = {
  opening: (summary) => `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width"><title>${escapeHtml(summary.title)}</title><style>${styles}</style>
<main><h1>${escapeHtml(summary.title)}</h1><p class="note">${escapeHtml(factsOf(summary))}</p>\n`,

  subagent: (title) => `<hr><h2>Subagent: ${escapeHtml(title)}</h2>\n`,

  async entry(entry, { page, images = [] } = {}) {
    const { kind, text, output, at } = entry;
    const heading = escapeHtml(headingOf(entry));
    if (kind === 'note') return `<p class="note">${escapeHtml(text)}</p>\n`;
    if (kind === 'tool')
      return `<details><summary>${heading} <code>${escapeHtml(cleanTitle(text.split('\n', 1)[0]?.slice(0, 400)))}</code></summary>${plain(text)}${plain(output)}</details>\n`;
    const body = page ? await framed(page, entry.title ?? '') : kind === 'agent' ? messageHtml(text) : plain(text);
    const pictures = images.map((url, index) => `<img alt="Image ${index + 1}" src="${url}">`).join('');
    return `<article class="${kind}"><header>${heading} <time>${timeOf(at)}</time></header>${body}${pictures}</article>\n`;
  },

  closing: '</main></html>\n',
};
