import type { PageFormat } from '@shared/page';
import MarkdownIt from 'markdown-it';
import { decodeText } from '../../system/text-encoding';
import { escapeHtml } from './escape';
import { inspectHtml, type PageFacts } from './inspect';

export interface RenderedPage extends PageFacts {
  /** A document or a fragment; the page protocol puts our head before it. */
  html: string;
}

const markdown = new MarkdownIt({ html: true, linkify: true });

export async function renderPage(bytes: Uint8Array, format: PageFormat): Promise<RenderedPage> {
  const { text } = decodeText(bytes);
  const html =
    format === 'html' ? text : format === 'markdown' ? markdown.render(text) : `<pre>${escapeHtml(text)}</pre>`;
  return { html, ...inspectHtml(html) };
}
