import type { PageFormat, RenderedPage } from '@shared/page-format';
import { NOT_UTF8 } from '@shared/page-notes';
import { renderDiff } from './diff';
import { escapeHtml, withoutColors } from './escape';
import { isImage } from './formats';
import { loadHighlighter } from './highlight';
import { inspectHtml } from './inspect';
import { renderMarkdown } from './markdown';
import { decodePage, isBrokenUtf8 } from './page-text';
import { inParts, LONG_PAGE_LINES } from './parts';

/** A page that we wrote all the markup of. */
function ownMarkup(html: string): RenderedPage {
  return { html, hasForm: false, hasScripts: false, hasDiagram: false, warnings: [] };
}

function image(type: string, bytes: Uint8Array): string {
  return `<img alt="The published image" src="data:${type};base64,${Buffer.from(bytes).toString('base64')}">`;
}

export async function renderText(text: string, format: PageFormat): Promise<RenderedPage> {
  if (format === 'html') return inspectHtml(text, { mayHaveOwnLook: true });
  if (format === 'diff') return ownMarkup(`<body class="wide">${renderDiff(text, await loadHighlighter())}`);
  if (format === 'markdown') return renderMarkdown(text);
  if (format === 'csv' || format === 'tsv') {
    const { renderDelimited } = await import('./delimited');
    const { html, warnings } = renderDelimited(withoutColors(text), format === 'tsv' ? '\t' : undefined);
    return { ...ownMarkup(`<body class="wide">${html}`), warnings };
  }
  if (format === 'svg') {
    // Inline, so that its text can be found and commented on. As an image if it has entities or prefixes, which HTML lacks.
    const drawing = /<!ENTITY|<svg:svg/.test(text)
      ? image('image/svg+xml', Buffer.from(text.replace(/^<\?xml.*?\?>/, '')))
      : text;
    return inspectHtml(`<body class="wide"><figure class="drawing">${drawing}</figure>`);
  }
  const lines = escapeHtml(withoutColors(text)).split(/(?<=\n)/);
  return ownMarkup(
    `<body class="wide"><pre class="plain">${lines.length > LONG_PAGE_LINES ? inParts(lines) : lines.join('')}</pre>`,
  );
}

export async function renderPage(bytes: Uint8Array, format: PageFormat): Promise<RenderedPage> {
  if (isImage(format))
    return ownMarkup(`<body class="wide"><figure class="picture">${image(`image/${format}`, bytes)}</figure>`);
  const page = await renderText(decodePage(bytes, format), format);
  return isBrokenUtf8(bytes, format) ? { ...page, warnings: [NOT_UTF8, ...page.warnings] } : page;
}
