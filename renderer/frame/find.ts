import { listen, tell } from './channel';
import { reveal } from './dom';
import { TextIndex } from './text-index';

const MAX_MATCHES = 1000;

export function watchFind(): void {
  let at = 0;
  listen('find', ({ text, step }) => {
    const index = new TextIndex(document.body);
    const ranges: Range[] = [];
    for (const match of index.matches(text, 'i')) if (ranges.push(index.range(...match)) === MAX_MATCHES) break;
    at = step && ranges.length ? (at + step + ranges.length) % ranges.length : 0;
    const current = ranges[at];
    CSS.highlights.set('recto-match', new Highlight(...ranges));
    CSS.highlights.set('recto-current', new Highlight(...(current ? [current] : [])));
    if (current) reveal(current);
    tell({ type: 'found', index: at, count: ranges.length });
  });
}
