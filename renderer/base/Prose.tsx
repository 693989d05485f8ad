import { pathsIn, type WrittenPath } from '@shared/path-links';
import { type MouseEvent, memo, type ReactElement, useEffect, useRef } from 'react';
import { mayAsk } from './bridge';
import { act } from './failures';
import { existingPaths, openFile } from './file-links';

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  if (!link) return;
  event.preventDefault();
  const url = link.dataset.address ?? link.href;
  if (/^https?:\/\//i.test(url)) act('app.openLink', { url });
}

/** Each text outside a link, and where it would start if they were all joined. */
function textsIn(element: HTMLElement): { node: Text; offset: number }[] {
  const texts: { node: Text; offset: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let offset = 0, node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (!node.parentElement?.closest('a, button')) texts.push({ node, offset });
    offset += node.length;
  }
  return texts;
}

function makeLink(node: Text, offset: number, sessionId: string, { start, end, ...file }: WrittenPath): void {
  const range = new Range();
  range.setStart(node, start - offset);
  range.setEnd(node, end - offset);
  const button = Object.assign(document.createElement('button'), { type: 'button', className: 'link path-link' });
  button.addEventListener('click', () => openFile(sessionId, file, false));
  range.surroundContents(button);
}

async function linkPaths(element: HTMLElement, sessionId: string, signal: AbortSignal): Promise<void> {
  const texts = textsIn(element);
  const candidates = texts.flatMap(({ node, offset }) =>
    pathsIn(node.data).map((path) => ({ ...path, start: path.start + offset, end: path.end + offset })),
  );
  const files = await existingPaths(sessionId, candidates);
  // The last first, since a link cuts off the text after it.
  for (const file of signal.aborted ? [] : files.toReversed()) {
    const text = texts.findLast(({ offset }) => offset <= file.start);
    if (text) makeLink(text.node, text.offset, sessionId, file);
  }
}

/** An agent's message, rendered from Markdown with HTML and images turned off. With a session, its paths open that one's files. */
export const Prose = memo(function Prose({ html, sessionId }: { html: string; sessionId?: string }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const unwanted = new AbortController();
    if (html && element.current && sessionId && mayAsk('files.exist'))
      void linkPaths(element.current, sessionId, unwanted.signal);
    return () => unwanted.abort();
  }, [html, sessionId]);
  return <div ref={element} className="prose" onClickCapture={followLink} dangerouslySetInnerHTML={{ __html: html }} />;
});
