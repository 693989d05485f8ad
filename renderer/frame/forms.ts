import { listen, tell } from './channel';
import { findAll } from './dom';
import { answerValues, pageFields, restoreValues, savedValues, unplacedValues } from './fields';

const BUTTONS = 'button:not([type=button], [type=reset]), input[type=submit]';

/** The keys of the fields that the user has changed. Only these are a draft, and carry over to a new revision. */
const edited = new Set<string>();
/** The form whose button was pressed. Until one is, an answer is of the whole page. */
let submitted: HTMLFormElement | undefined;
let isRestoring = false;

function report(): void {
  const all = pageFields();
  const sending = submitted ? all.filter(({ form }) => !form || form === submitted) : all;
  tell({
    type: 'fields',
    answer: answerValues(sending, submitted ? 'name' : 'key'),
    covered: savedValues(sending),
    edited: savedValues(all.filter(({ key }) => edited.has(key))),
  });
}

/** Among several buttons with no value, the label is all that tells which was pressed. */
function actionOf(button: HTMLElement | null): string | null {
  if (!(button instanceof HTMLButtonElement || button instanceof HTMLInputElement)) return null;
  const hasRivals = findAll<HTMLButtonElement>(BUTTONS).length > 1;
  return button.value || (hasRivals && button.textContent.trim()) || null;
}

function submit(form: HTMLFormElement, button: HTMLElement | null): void {
  submitted = form;
  report();
  tell({ type: 'submit', action: actionOf(button) });
}

function noteEdit({ target, type }: Event): void {
  if (isRestoring) return;
  const touched = pageFields().filter(({ form, controls }) =>
    type === 'reset' ? form === target : controls.some((control) => control === target),
  );
  for (const { key } of touched) edited.add(key);
  report();
  // Again after the page's own handlers, which may set other fields.
  setTimeout(report);
}

/** Enter in a field would press the first button, perhaps "Approve", halfway through a form. */
function holdImplicitSubmit(event: KeyboardEvent): void {
  const { target } = event;
  if (
    event.key !== 'Enter' ||
    !(target instanceof HTMLInputElement) ||
    /submit|button|reset|image|file|color/.test(target.type)
  )
    return;
  const parts = [...pageFields(), ...findAll<HTMLButtonElement>(BUTTONS)].filter(({ form }) => form === target.form);
  if (parts.length > 2) event.preventDefault();
}

export function watchForms(): void {
  for (const type of ['input', 'change', 'reset']) window.addEventListener(type, noteEdit, true);
  window.addEventListener('click', () => setTimeout(report), true);
  window.addEventListener('keydown', holdImplicitSubmit);
  window.addEventListener('submit', (event) => {
    // The page's own validation has said no.
    if (event.defaultPrevented) return;
    event.preventDefault();
    submit(event.target as HTMLFormElement, event.submitter);
  });
  // A script's `form.submit()` raises no submit event, so the listener above would miss it.
  HTMLFormElement.prototype.submit = function stage(): void {
    submit(this, null);
  };

  listen('restore', ({ sent, draft }) => {
    isRestoring = true;
    restoreValues({ ...sent, ...draft });
    isRestoring = false;
    const unplaced = unplacedValues(draft);
    // Reporting those would write over them in the draft, and going back a revision would not bring them back.
    for (const key of Object.keys(draft)) if (!Object.hasOwn(unplaced, key)) edited.add(key);
    tell({ type: 'unplaced', fields: unplaced });
    report();
  });
  listen('validate', () => {
    report();
    const forms = findAll<HTMLFormElement>('form:not([novalidate])');
    tell({ type: 'validated', isValid: forms.every((form) => HTMLFormElement.prototype.reportValidity.call(form)) });
  });
  listen('settled', ({ sentKeys }) => {
    submitted = undefined;
    for (const key of sentKeys) edited.delete(key);
    report();
  });
}
