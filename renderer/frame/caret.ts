import type { Caret } from '@shared/frame-messages';
import { listen, tell } from './channel';
import { type Control, pageFields } from './fields';

/** Fields that do not tell where their caret is, so it goes to the end. */
const NO_CARET = '[type=email], [type=number]';

function currentCaret(): Caret | undefined {
  for (const { key, controls } of pageFields()) {
    const focused = controls.find((each) => each.matches(':focus'));
    if (!focused) continue;
    const { selectionStart: start = null, selectionEnd: end = null } = focused as Partial<HTMLInputElement>;
    return { key, control: controls.indexOf(focused), start, end };
  }
  return undefined;
}

function controlAt({ key, control }: Caret): Control | undefined {
  const { controls = [] } = pageFields().find((field) => field.key === key) ?? {};
  // A revision may have put the options in another order.
  return controls.find((each) => each.matches('[type=radio]:checked')) ?? controls[control];
}

function setCaret(target: Control, { start, end }: Caret, typed: string): void {
  if (target instanceof HTMLSelectElement || !target.matches(':read-write')) return;
  if (target.selectionStart !== null) {
    target.setSelectionRange(start, end);
    if (typed) target.setRangeText(typed, target.selectionStart, target.selectionEnd ?? 0, 'end');
  } else if (target.matches(NO_CARET)) target.value += typed;
  if (typed) target.dispatchEvent(new Event('input', { bubbles: true }));
}

/** Lets the window put the keyboard back where it was, in the page's next revision. */
export function watchCaret(): void {
  /** A page with scripts may move the keyboard only on a real key or click, and so neither can we until then. */
  let awaited: Control | undefined;
  const focus = (): void => {
    const target = awaited;
    target?.focus();
    if (target?.matches(`:is(${NO_CARET}):focus`)) window.getSelection()?.modify('move', 'forward', 'lineboundary');
  };
  const report = (): void => void (document.hasFocus() && !awaited && tell({ type: 'caret', caret: currentCaret() }));
  const stopAwaiting = (): void => {
    awaited = undefined;
  };
  for (const type of ['focusin', 'mousedown']) window.addEventListener(type, stopAwaiting, true);
  for (const type of ['focusin', 'selectionchange', 'input']) document.addEventListener(type, report, true);
  window.addEventListener('keydown', focus, true);
  listen('caret', ({ caret, typed }) => {
    awaited = controlAt(caret);
    if (awaited) setCaret(awaited, caret, typed);
    focus();
  });
}
