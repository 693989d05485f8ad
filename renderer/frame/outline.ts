import { listen, tell } from './channel';
import { findAll, TextIndex } from './dom';

const LEAST_HEADINGS = 3;
const MOST_HEADINGS = 500;
const HEADING_CHARACTERS = 200;
/** A page of fewer screens than this is taken in by scrolling. */
const LONG_SCREENS = 1.5;

/** Tells the window the headings of a long page. */
export function watchOutline(): void {
  let headings: Element[] = [];
  const report = (): void => {
    const all = findAll('h1, h2, h3, h4').filter((heading) => heading.checkVisibility());
    const isLong = document.documentElement.scrollHeight > window.innerHeight * LONG_SCREENS;
    headings = isLong && all.length >= LEAST_HEADINGS ? all.slice(0, MOST_HEADINGS) : [];
    tell({
      type: 'outline',
      headings: headings.map((heading) => ({
        level: Number(heading.localName[1]),
        text: new TextIndex(heading).text.trim().slice(0, HEADING_CHARACTERS),
      })),
    });
  };
  listen('restore', report);
  listen('go-to-heading', ({ index }) => {
    const top = headings[index]?.getBoundingClientRect().top;
    if (top !== undefined) window.scrollBy({ top: top - 16, behavior: 'instant' });
  });
}
