import { pathInAddress } from '@shared/path-links';
import { type MouseEvent, type ReactElement, useLayoutEffect, useMemo } from 'react';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { markdownHtml, pathFrom } from '../base/markdown-html';
import { goToSpot } from '../base/spot-in-files';
import type { FileReader } from './file-reader';
import { pictureOf } from './picture';

const IMAGES_SHOWN = 100;

function blocksIn(page: HTMLElement): { line: number; offset: number }[] {
  const edge = page.getBoundingClientRect().top;
  return [...page.querySelectorAll<HTMLElement>('[data-source-line]')].map((block) => ({
    line: Number(block.dataset.sourceLine),
    offset: block.getBoundingClientRect().top - edge,
  }));
}

function spotOf(from: string, address = ''): { path: string; line?: number } | undefined {
  const written = pathInAddress(address);
  const path = written && pathFrom(from, written.path);
  return path ? { path, line: written.line } : undefined;
}

/** Fills in the images that are files of the checkout. Any other shows as its words. Gives the function that stops. */
function loadImages(page: HTMLElement, id: string, from: string): () => void {
  const urls: string[] = [];
  let isStopped = false;
  const load = async (): Promise<void> => {
    for (const image of [...page.querySelectorAll('img')].slice(0, IMAGES_SHOWN)) {
      const path = spotOf(from, image.dataset.address)?.path;
      const file = path ? await request('browsing.read', { id, path }).catch(() => undefined) : undefined;
      const picture = pictureOf(file?.content);
      if (isStopped) return;
      if (!picture) continue;
      image.src = URL.createObjectURL(picture);
      urls.push(image.src);
    }
  };
  void load();
  return () => {
    isStopped = true;
    for (const url of urls) URL.revokeObjectURL(url);
  };
}

function slugOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

export function MarkdownFile({ reader, path, text }: { reader: FileReader; path: string; text: string }): ReactElement {
  const { id, checkout } = reader.controller;
  const html = useMemo(() => ({ __html: markdownHtml(text) }), [text]);
  useLayoutEffect(() => {
    const { element } = reader;
    if (!element) return;
    const { top } = reader.spot;
    const block = top && blocksIn(element).findLast(({ line }) => line <= top.line);
    if (block) element.scrollTop += block.offset - top.offset;
    return loadImages(element, id, path);
  }, [reader, id, path, html]);

  const notePlace = (): void => {
    const top = reader.element && blocksIn(reader.element).findLast(({ offset }) => offset <= 0);
    if (reader.spot.path === path) reader.change({ top: top ?? undefined });
  };
  const followLink = (event: MouseEvent): void => {
    const address = (event.target as Element).closest('a')?.dataset.address;
    if (address === undefined) return;
    event.preventDefault();
    const spot = spotOf(path, address);
    if (/^https?:\/\//i.test(address)) act('app.openLink', { url: address });
    else if (spot) goToSpot(checkout, spot.path, spot.line);
    else
      [...event.currentTarget.querySelectorAll('h1, h2, h3, h4, h5, h6')]
        .find(({ textContent }) => `#${encodeURI(slugOf(textContent))}` === address)
        ?.scrollIntoView();
  };
  return (
    <article
      ref={reader.attach}
      className="markdown-file scroller selectable"
      aria-label={path}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      onScrollEnd={notePlace}
      onClickCapture={followLink}
      dangerouslySetInnerHTML={html}
    />
  );
}
