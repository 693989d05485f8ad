/** How many values each of a CLI's options takes. */
export interface OptionTable {
  none: string[];
  one: string[];
  optional?: string[];
  many?: string[];
}

export interface Option {
  name: string;
  values: string[];
  /** As the user wrote it. */
  words: string[];
}

export interface ParsedArguments {
  options: Option[];
  positionals: string[];
  /** The paths of the images that go with the first prompt. */
  images: string[];
  /** Whether `OUR_PLAN` was given. */
  plansFirst: boolean;
}

/** Recto's own options, for what an agent has no flag for. They are stored with a session, and never reach its agent. */
export const OUR_IMAGE = '--recto-image=';
export const OUR_PLAN = '--recto-plan';
export const OUR_PROMPT = '--recto-prompt=';

/** Takes the first prompt and its images out of a session's arguments. */
export function splitOffPrompt(args: string[]): { rest: string[]; prompt?: string; images: string[] } {
  const valuesOf = (flag: string): string[] =>
    args.flatMap((word) => (word.startsWith(flag) ? word.slice(flag.length) : []));
  const rest = args.filter((word) => !word.startsWith(OUR_PROMPT) && !word.startsWith(OUR_IMAGE));
  return { rest, prompt: valuesOf(OUR_PROMPT).at(-1), images: valuesOf(OUR_IMAGE) };
}

export function names(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Reads a command line the way the agent will, so that a value is never taken for an option or a prompt. */
export function parseArguments(args: string[], table: OptionTable): ParsedArguments {
  const parsed: ParsedArguments = { options: [], positionals: [], images: [], plansFirst: false };
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') parsed.positionals.push(...rest.splice(0));
    else if (word.startsWith(OUR_IMAGE)) parsed.images.push(word.slice(OUR_IMAGE.length));
    else if (word === OUR_PLAN) parsed.plansFirst = true;
    else if (!isOption(word)) parsed.positionals.push(word);
    else parsed.options.push(takeOption(word, rest, table));
  }
  return parsed;
}

function isOption(word: string): boolean {
  return /^--?[^-\s]/.test(word);
}

function takeOption(word: string, rest: string[], table: OptionTable): Option {
  const [, beforeValue = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])=?(.+)$/s.exec(word) ?? [];
  // Some options of two letters have a single dash.
  const isWhole = [...table.none, ...table.one].includes(word);
  if (attached !== undefined && !isWhole) return { name: beforeValue, values: [attached], words: [word] };
  const name = word;

  const nextOption = rest.findIndex((next) => next === '--' || isOption(next));
  const available = nextOption < 0 ? rest.length : nextOption;
  let count = Math.min(available, 1);
  if (table.none.includes(name)) count = 0;
  else if (table.one.includes(name)) count = 1;
  else if (table.many?.includes(name)) count = available;
  // After an option that we don't know, a single word is likely its value, and a sentence is likely the prompt.
  else if (!table.optional?.includes(name) && /\s/.test(rest[0] ?? '')) count = 0;
  const values = rest.splice(0, count);
  return { name, values, words: [word, ...values] };
}

/** The last of the options with one of these names. */
export function findOption({ options }: ParsedArguments, ...wanted: string[]): Option | undefined {
  return options.findLast(({ name }) => wanted.includes(name));
}

export function optionWords({ options }: ParsedArguments, except: string[] = []): string[] {
  return options.filter(({ name }) => !except.includes(name)).flatMap(({ words }) => words);
}

/** A session's own arguments, without the user's default ones that were put before them. */
export function withoutDefaults(args: string[], defaults: string[]): string[] {
  return defaults.every((word, at) => args[at] === word) ? args.slice(defaults.length) : args;
}

export function afterOptions(positionals: string[]): string[] {
  return positionals.length ? ['--', ...positionals] : [];
}
