// Draws and walks the marks that `electron/formats/changes.ts` puts in a revision.
import { rangeOver } from './anchors';
import { listen } from './channel';
import { adoptStyles, findAll, reveal } from './dom';

const STYLE = `
  ins[data-recto-mark] { border-radius: 3px; background: #4fae6a38; text-decoration: none; box-decoration-break: clone }
  ins[data-recto-mark]:has(> :is(pre, div)) { display: block; background: none }
  ins[data-recto-mark] > img { outline: 2px solid #5fb377 }
  del[data-recto-mark] { margin-right: 0.2em; opacity: 0.68; text-decoration: line-through; user-select: none }
  del[data-recto-block] { display: block; margin: 0 0 0.8em; white-space: pre-line }
  li ~ del[data-recto-block], del[data-recto-block]:has(~ li) { margin: 0 }
  [data-recto-block] { --recto-bar: #5fb377; --recto-gap: -14px; position: relative }
  [data-recto-block="gone"] { --recto-bar: #d9736d }
  li[data-recto-block], :is(ul, ol) > del[data-recto-block] { --recto-gap: -36px }
  li.task[data-recto-block] { --recto-gap: -16px }
  pre[data-recto-block] { --recto-gap: 0px }
  [data-recto-block]:not(tr)::after, tr[data-recto-block] > :first-child::after {
    content: ""; position: absolute; inset: 0 auto 0 var(--recto-gap); width: 2px; background: var(--recto-bar) }
  [data-recto-mark].recto-here { outline: 2px solid #7aa7e6; outline-offset: 1px }`;

export function watchChanges(): void {
  adoptStyles(STYLE);
  let at = -1;
  listen('go-to-change', ({ step }) => {
    const marks = findAll('[data-recto-mark="first"]');
    marks[at]?.classList.remove('recto-here');
    at = at < 0 && step < 0 ? marks.length - 1 : (at + step + marks.length) % marks.length;
    const mark = marks[at];
    mark?.classList.add('recto-here');
    if (mark) reveal(rangeOver(mark));
  });
}
