import type { PageFormat } from '@shared/page';
import { renderDiff } from './diff';
import { escapeHtml, withoutColors } from './escape';
import { isImage } from './formats';
import { loadHighlighter } from './highlight';
import { inspectHtml, type PageFacts } from './inspect';
import { renderMarkdown } from './markdown';
import { decodePage } from './page-text';

export interface RenderedPage extends PageFacts {
  /** A document or a fragment, to come after our head. */
  html: string;
}

/** A page that we wrote all the markup of. */
function ownMarkup(html: string): RenderedPage {
  return { html, hasForm: false, hasScripts: false, hasDiagram: false, warnings: [] };
}

function image(type: string, bytes: Uint8Array): string {
  return `<img alt="The published image" src="data:${type};base64,${Buffer.from(bytes).toString('base64')}">`;
}

export async function renderText(text: string, format: PageFormat): Promise<RenderedPage> {
  if (format === 'html') return { html: text, ...inspectHtml(text) };
  if (format === 'diff') return ownMarkup(`<body class="wide">${renderDiff(text, await loadHighlighter())}`);
  if (format === 'markdown') {
    const { html, title } = await renderMarkdown(text);
    const facts = inspectHtml(html);
    return { html, ...facts, title: title || facts.title };
  }
  if (format === 'svg') {
    // Inline, its text can be found and commented on. Entities and prefixes need an XML parser.
    const drawing = /<!ENTITY|<svg:svg/.test(text)
      ? image('image/svg+xml', Buffer.from(text.replace(/^<\?xml.*?\?>/, '')))
      : text;
    const html = `<body class="wide"><figure class="drawing">${drawing}</figure>`;
    return { html, ...inspectHtml(html) };
  }
  return ownMarkup(`<body class="wide"><pre class="plain">${escapeHtml(withoutColors(text))}</pre>`);
}

export async function renderPage(bytes: Uint8Array, format: PageFormat): Promise<RenderedPage> {
  if (isImage(format))
    return ownMarkup(`<body class="wide"><figure class="picture">${image(`image/${format}`, bytes)}</figure>`);
  return renderText(decodePage(bytes, format), format);
}
