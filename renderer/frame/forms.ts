import { listen, tell } from './channel';
import { type Control, findAll, nameOf, readFields, writeFields } from './fields';

/** The fields that the user has changed. Only these are a draft, and only these carry over to a new revision. */
const edited = new Set<string>();
let isRestoring = false;

function report(): void {
  const changed = Object.entries(readFields(true)).filter(([name]) => edited.has(name));
  tell({ type: 'fields', fields: readFields(), edited: Object.fromEntries(changed) });
}

function actionOf(button: HTMLElement | null): string | null {
  if (!(button instanceof HTMLButtonElement || button instanceof HTMLInputElement)) return null;
  return button.value || null;
}

export function watchForms(): void {
  for (const type of ['input', 'change']) {
    window.addEventListener(
      type,
      ({ target }) => {
        if (isRestoring || !(target instanceof Element) || !target.matches('input, select, textarea')) return;
        edited.add(nameOf(target as Control));
        // After the page's own handlers, which may set other fields.
        setTimeout(report);
      },
      true,
    );
  }
  for (const type of ['click', 'reset']) window.addEventListener(type, () => setTimeout(report), true);

  window.addEventListener('submit', (event) => {
    // The page's own validation has said no.
    if (event.defaultPrevented) return;
    event.preventDefault();
    tell({ type: 'submit', fields: readFields(), action: actionOf(event.submitter) });
  });
  // Enter in a text field would press the first button, perhaps "Approve", halfway through a form.
  window.addEventListener('keydown', (event) => {
    if (
      event.key === 'Enter' &&
      event.target instanceof HTMLInputElement &&
      !/submit|button|reset|image|file|color/.test(event.target.type)
    ) {
      event.preventDefault();
    }
  });

  listen('restore', ({ fields, edited: names }) => {
    isRestoring = true;
    writeFields(fields);
    isRestoring = false;
    for (const name of names) edited.add(name);
    report();
  });
  listen('validate', () => {
    report();
    const forms = findAll<HTMLFormElement>('form:not([novalidate])');
    tell({ type: 'validated', isValid: forms.every((form) => HTMLFormElement.prototype.reportValidity.call(form)) });
  });
  listen('sent', () => edited.clear());
}
