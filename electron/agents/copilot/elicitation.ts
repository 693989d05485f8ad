// Copilot puts a question as a form, in JSON Schema.
import { Refusal } from '@shared/errors';
import { z } from 'zod';
import type { Question } from '../ask';
import { lenient } from '../reported-values';

const Titled = lenient(z.array(z.object({ const: z.string(), title: lenient(z.string()) })));
const Choices = z.object({
  enum: lenient(z.array(z.string())),
  enumNames: lenient(z.array(z.string())),
  oneOf: Titled,
  anyOf: Titled,
});
const Field = Choices.extend({
  type: lenient(z.string()),
  title: lenient(z.string()),
  description: lenient(z.string()),
  items: lenient(Choices),
});
type Field = z.infer<typeof Field>;

export const Elicitation = z.object({
  message: z.string(),
  /** The MCP server that asks, if it is not the model. */
  elicitationSource: lenient(z.string()),
  requestedSchema: z.object({ properties: z.record(z.string(), Field), required: lenient(z.array(z.string())) }),
});
export type Elicitation = z.infer<typeof Elicitation>;

function optionsOf(field: Field): { label: string; value: string | boolean }[] {
  if (field.type === 'boolean') return [true, false].map((value) => ({ label: value ? 'Yes' : 'No', value }));
  const { enum: values = [], enumNames, oneOf, anyOf } = field.items ?? field;
  const titled = (oneOf ?? anyOf)?.map(({ const: value, title }) => ({ label: title ?? value, value }));
  return titled ?? values.map((value, at) => ({ label: enumNames?.[at] ?? value, value }));
}

export function questionsOf({ message, elicitationSource, requestedSchema }: Elicitation): Question[] {
  return Object.entries(requestedSchema.properties).map(([name, field], at, all) => {
    const options = optionsOf(field).map(({ label }) => ({ label, description: undefined }));
    const own = [field.title ?? (all.length > 1 && name), field.description];
    return {
      text: [at === 0 && message, ...own].filter(Boolean).join('\n'),
      options,
      isMultiple: field.type === 'array',
      // The model can read any words, and a server only those of its schema.
      takesOther: options.length === 0 || (field.type !== 'boolean' && !elicitationSource),
    };
  });
}

/** The form's content, from each question's labels or the user's own words. */
export function valuesOf({ requestedSchema }: Elicitation, answers: string[][]): Record<string, unknown> {
  const entries = Object.entries(requestedSchema.properties).flatMap(([name, field], at): [string, unknown][] => {
    const [options, title] = [optionsOf(field), field.title ?? name];
    const values = (answers[at] ?? []).map((said) => options.find(({ label }) => label === said)?.value ?? said);
    if (values.length === 0 && requestedSchema.required?.includes(name)) throw new Refusal(`Answer "${title}" too.`);
    if (values.length === 0) return [];
    if (field.type === 'array') return [[name, values]];
    if (field.type !== 'number' && field.type !== 'integer')
      return [[name, values.length === 1 ? values[0] : values.join('. ')]];
    const number = Number(values[0]);
    if (!(field.type === 'integer' ? Number.isInteger : Number.isFinite)(number))
      throw new Refusal(`"${title}" takes a ${field.type === 'integer' ? 'whole ' : ''}number.`);
    return [[name, number]];
  });
  return Object.fromEntries(entries);
}
