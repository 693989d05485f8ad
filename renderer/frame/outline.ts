import { listen, tell } from './channel';
import { closest, findAll, scrollUntilSettled } from './dom';
import { TextIndex } from './text-index';

const LEAST_HEADINGS = 3;
const MOST_HEADINGS = 500;
const HEADING_CHARACTERS = 200;
/** A page of fewer screens than this is taken in by scrolling. */
const LONG_SCREENS = 1.5;

/** With too many headings, the deepest levels are left out, so that the list still reaches the page's end if it can. */
function mainHeadings(): Element[] {
  const levels = ['h1, h2, h3, h4', 'h1, h2, h3', 'h1, h2'].map((selector) => findAll(selector));
  const found =
    levels.findLast(
      (each, at) => at === 0 || ((levels[at - 1]?.length ?? 0) > MOST_HEADINGS && each.length >= LEAST_HEADINGS),
    ) ?? [];
  // Asking whether it is visible would lay its part out.
  return found
    .slice(0, MOST_HEADINGS)
    .filter((heading) => closest(heading, '.recto-part') || heading.checkVisibility());
}

/** Tells the window the headings of a long page. */
export function watchOutline(): void {
  let headings: Element[] = [];
  const report = (): void => {
    const all = mainHeadings();
    const isLong = document.documentElement.scrollHeight > window.innerHeight * LONG_SCREENS;
    headings = isLong && all.length >= LEAST_HEADINGS ? all : [];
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
    const heading = headings[index];
    if (heading) scrollUntilSettled(() => heading.getBoundingClientRect().top - 16);
  });
}
