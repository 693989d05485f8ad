import type { Fields } from '@shared/page';

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const NOT_FIELDS = ['submit', 'button', 'reset', 'image'];

// Held from the start: an element with a name such as "querySelectorAll" hides the document's own.
export const findAll = <Found extends Element>(selector: string): Found[] => [
  ...(Document.prototype.querySelectorAll.call(document, selector) as NodeListOf<Found>),
];

export function controls(): Control[] {
  return findAll<Control>('input, select, textarea').filter(
    (control) => !NOT_FIELDS.includes(control.type) && nameOf(control),
  );
}

/** An author who forgot a name still wants the value. */
export function nameOf(control: Control): string {
  return control.name || control.id;
}

function isChoice(control: Control): control is HTMLInputElement & { type: 'checkbox' | 'radio' } {
  return control.type === 'checkbox' || control.type === 'radio';
}

function valuesOf(control: Control): string[] {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ value }) => value);
  if (isChoice(control)) return control.checked ? [control.value] : [];
  if (control.type === 'file') return [...((control as HTMLInputElement).files ?? [])].map(({ name }) => name);
  return [control.value];
}

function isList(group: Control[]): boolean {
  return (
    group.some(({ type }) => type === 'select-multiple') || group.filter(({ type }) => type !== 'radio').length > 1
  );
}

/** The values of every form on the page, as a browser would send them. With `keepEmpty`, an unticked box is `[]`. */
export function readFields(keepEmpty = false): Fields {
  const enabled = controls().filter((control) => keepEmpty || !control.matches(':disabled'));
  const entries = [...Map.groupBy(enabled, nameOf)].flatMap(([name, group]): [string, string | string[]][] => {
    const values = group.flatMap(valuesOf);
    if (isList(group) || values.length > 1) return [[name, values]];
    if (values[0] === undefined) return keepEmpty ? [[name, []]] : [];
    return [[name, values[0]]];
  });
  return Object.fromEntries(entries);
}

/** Puts saved values back, and lets the page's scripts see each change. */
export function writeFields(fields: Fields): void {
  for (const [name, group] of Map.groupBy(controls(), nameOf)) {
    if (!Object.hasOwn(fields, name)) continue;
    const values = [fields[name] ?? []].flat();
    // Controls that share a name take their values in order.
    const take = (value: string): boolean =>
      values.includes(value) && values.splice(values.indexOf(value), 1).length > 0;
    for (const control of group) {
      const before = valuesOf(control).join('\0');
      if (control instanceof HTMLSelectElement) {
        const chosen = [...control.options].filter(({ value }) => values.includes(value));
        if (control.multiple) for (const option of control.options) option.selected = take(option.value);
        else if (chosen.length) control.value = values.shift() ?? '';
      } else if (isChoice(control)) {
        control.checked = take(control.value);
      } else if (control.type === 'hidden' || control.type === 'file') {
        // These are the page's to set, not the user's.
        take(control.value);
      } else {
        control.value = values.shift() ?? '';
      }
      if (valuesOf(control).join('\0') === before) continue;
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }
}
