import { z } from 'zod';
import { parseJson } from '../system/files/files';
import { attribute, codeOf, type Element } from './html-tree';
import { embeddedText } from './references';

const IMPORT = /\b(?:from\s*|import\s*(?:\(\s*)?)(["'`])([^"'`\s]{1,2000})\1/g;
const ImportMap = z.object({ imports: z.record(z.string(), z.string()) });

function isImportMap(element: Element): boolean {
  return element.tagName === 'script' && attribute(element, 'type')?.trim().toLowerCase() === 'importmap';
}

/** All the code that an element holds: as a script, embedded, or in its handlers. */
export function scriptOf(element: Element): string {
  const handlers = element.attrs.filter(({ name }) => name.startsWith('on')).map(({ value }) => value);
  const own = element.tagName === 'script' ? [codeOf(element), embeddedText(attribute(element, 'src'))] : [];
  return [...handlers, ...own].join('\n');
}

function entriesOf(importMap: Element): [name: string, address: string][] {
  // The browser reports a map that cannot be read, as a script error.
  return Object.entries(parseJson(codeOf(importMap), ImportMap)?.imports ?? {});
}

/** Each name that the page's scripts import or its import maps give, with the address that it stands for. */
export function importsOf(elements: Element[]): Map<string, string> {
  const entries = elements.filter(isImportMap).flatMap(entriesOf);
  const folders = entries.filter(([name]) => name.endsWith('/')).sort(([a], [b]) => b.length - a.length);
  const imports = new Map(entries.filter(([name]) => !name.endsWith('/')));
  for (const element of elements) {
    for (const [, , name = ''] of scriptOf(element).matchAll(IMPORT)) {
      const [prefix = '', folder = ''] = folders.find(([each]) => name.startsWith(each)) ?? [];
      if (!imports.has(name)) imports.set(name, folder + name.slice(prefix.length));
    }
  }
  return imports;
}
