// Makes the document of a page's frame. It comes over the link, so no page is ever served over HTTP.
import type { RequestInput } from '@shared/contract';
import mermaidAddress from 'mermaid/dist/mermaid.min.js?url';
import { request } from '../../base/bridge';
import type { FramedPage } from '../../pane/open-page';
import { updateTo } from '../installing';
import { sanitise } from './sanitise';

/** Without it, a diagram shows as its source. */
async function mermaidScript(): Promise<string> {
  try {
    const response = await fetch(mermaidAddress);
    return response.ok ? `<script>${await response.text()}</script>` : '';
  } catch {
    return '';
  }
}

/** A frame is under the app's policy too. The copy that the phone keeps may name an earlier Recto's frame script. */
async function renewPolicy(scriptSources: string): Promise<void> {
  const policy = (await caches.match('/', { ignoreVary: true }))?.headers.get('content-security-policy');
  if (policy && !policy.includes(scriptSources)) await updateTo(scriptSources);
}

export async function framedPage({ page, revision, since }: RequestInput<'pages.open'>): Promise<FramedPage> {
  const told = await request('phone.page', { page, revision, since });
  // A browser that keeps no files has the newest policy.
  await renewPolicy(told.scriptSources).catch(() => {});
  const diagrams = told.hasDiagram ? await mermaidScript() : '';
  return {
    // It only tells one loading from the next.
    url: `about:srcdoc#${crypto.randomUUID()}`,
    srcDoc: `<!doctype html>${told.head}${diagrams}${sanitise(told.untrustedHtml)}`,
    hasScripts: false,
    hadScripts: told.hasScripts,
    changes: told.changes,
  };
}
