import type { Fields } from '@shared/page';
import { findAll } from './dom';

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The controls that share a name in one form. */
export interface Field {
  name: string;
  /** The name, with "#2" and so on where an earlier form has a field of the same name. */
  key: string;
  form: HTMLFormElement | null;
  controls: Control[];
}

const NOT_FIELDS = ['submit', 'button', 'reset', 'image'];

function nameOf(control: Control): string {
  // An author who forgot a name still wants the value.
  const name = control.name || control.id;
  // Copying an object drops a key with this one name, so its value would vanish on the way to the agent.
  return name === '__proto__' ? '__proto__#1' : name;
}

export function pageFields(): Field[] {
  const byName = new Map<string, Field[]>();
  const fields: Field[] = [];
  for (const control of findAll<Control>('input, select, textarea')) {
    const name = nameOf(control);
    if (!name || NOT_FIELDS.includes(control.type)) continue;
    const namesakes = byName.get(name) ?? [];
    let field = namesakes.find(({ form }) => form === control.form);
    if (!field) {
      field = {
        name,
        key: namesakes.length ? `${name}#${namesakes.length + 1}` : name,
        form: control.form,
        controls: [],
      };
      byName.set(name, [...namesakes, field]);
      fields.push(field);
    }
    field.controls.push(control);
  }
  return fields;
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

function fieldValue(controls: Control[]): string | string[] | undefined {
  const values = controls.flatMap(valuesOf);
  const isList =
    controls.some(({ type }) => type === 'select-multiple') ||
    controls.filter(({ type }) => type !== 'radio').length > 1;
  return isList || values.length > 1 ? values : values[0];
}

/** As a browser would send them: without disabled controls, or a lone box that is not ticked. */
export function answerValues(fields: Field[], by: 'name' | 'key'): Fields {
  const entries = fields.flatMap((field) => {
    const value = fieldValue(field.controls.filter((control) => !control.matches(':disabled')));
    return value === undefined ? [] : [[field[by], value]];
  });
  return Object.fromEntries(entries);
}

/** All that is needed to put them back as they are. */
export function savedValues(fields: Field[]): Fields {
  return Object.fromEntries(fields.map(({ key, controls }) => [key, fieldValue(controls) ?? []]));
}

/** The saved values that an answer would now go without. */
export function unplacedValues(saved: Fields): Fields {
  const fields = pageFields();
  // A hidden field is the page's own to set.
  const hidden = fields.filter(({ controls }) => controls.every(({ type }) => type === 'hidden')).map(({ key }) => key);
  const placed = new Map(Object.entries(answerValues(fields, 'key')));
  const entries = Object.entries(saved).flatMap(([key, values]) => {
    const missing = [values].flat().filter((value) => value && ![placed.get(key)].flat().includes(value));
    return missing.length > 0 && !hidden.includes(key) ? [[key, missing]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * Puts saved values back, and lets the page's scripts see each change. Where what was chosen is no longer offered,
 * nothing is chosen: the page's default would pass for the user's choice.
 */
export function restoreValues(saved: Fields): void {
  for (const { key, controls } of pageFields()) {
    if (!Object.hasOwn(saved, key)) continue;
    const values = [saved[key] ?? []].flat();
    for (const control of controls) {
      const before = valuesOf(control).join('\0');
      restoreControl(control, values);
      if (valuesOf(control).join('\0') === before) continue;
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }
}

/** Takes what it uses out of `values`: controls that share a name get theirs in order. */
function restoreControl(control: Control, values: string[]): void {
  const take = (value: string): boolean => values.includes(value) && values.splice(values.indexOf(value), 1).length > 0;
  if (control instanceof HTMLSelectElement) {
    // A disabled option with no value is a prompt, such as "Pick one".
    const isOffered = ({ disabled, value }: HTMLOptionElement): boolean => !disabled || value === '';
    const wanted = control.multiple ? undefined : values.shift();
    if (control.multiple)
      for (const option of control.options) option.selected = isOffered(option) && take(option.value);
    else
      control.selectedIndex = [...control.options].findIndex((option) => isOffered(option) && option.value === wanted);
  } else if (isChoice(control)) {
    control.checked = take(control.value);
  } else if (control.type === 'hidden' || control.type === 'file') {
    // Hidden and file fields are the page's to set.
    take(control.value);
  } else {
    control.value = values.shift() ?? '';
  }
}
