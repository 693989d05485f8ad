import { libraryAt } from '@shared/page-libraries';
import { attribute, codeOf, type Element } from './html-tree';
import { cssReferences, embeddedText, kindOfReference, loadingAttributes, SRCSET_REFERENCE } from './references';
import { importsOf, scriptOf } from './scripts';

const MAX_WARNINGS = 20;
const ADDRESS_CHARACTERS = 120;

const USES_NETWORK = /\b(fetch\s*\(|XMLHttpRequest|WebSocket|EventSource|sendBeacon|d3\.(csv|tsv|json|xml|text)\s*\()/;
/** Any address in a script, but for the names of XML's namespaces. */
const ADDRESS = /(?<=["'`])(?:http|ws)s?:\/\/(?!www\.w3\.org\/)[^\s"'`<>\\]+/g;
/** One that a script gives to an element, a style or a sound. */
const LOADED_ADDRESS =
  /(?=https?:)(?<=(?:\bsrc["']?\s?[=:,]|\b(?:url|Audio|Worker)\()\s?\\?["'`]?)https?:\/\/[^\s"'`<>\\)]+/g;

const SCRIPT_WARNINGS: [RegExp, string][] = [
  [
    USES_NETWORK,
    'A script uses the network, which a page cannot reach. A plain <form> needs no script to be answered.',
  ],
  [
    /(?<![\w.])(window\.)?(confirm|prompt)\s*\(|window\.open\s*\(/,
    'A script opens a dialog or a window, which a page cannot: confirm() gives false, and prompt() and open() null.',
  ],
  [/\bdocument\.open\s*\(/, 'A script calls document.open(), which throws in a page.'],
  [/\.srcdoc\b|createElement\s*\(\s*["'`]iframe/, 'A script makes a frame, which a page cannot have.'],
  [
    /clipboard\.(read|readText|write)\s*\(|execCommand\s*\(\s*["'`](cut|paste)/i,
    'A script uses the clipboard. A page can only copy text, with writeText(), just after a click.',
  ],
];

function addressesOf(element: Element): string[] {
  const own = loadingAttributes(element).flatMap((name) => {
    const value = attribute(element, name) ?? '';
    return name === 'srcset' ? (value.match(SRCSET_REFERENCE) ?? []) : value;
  });
  // Tailwind reads its own kind of stylesheet, and has what that imports.
  const isSheet = element.tagName === 'style' && attribute(element, 'type') !== 'text/tailwindcss';
  const css = [attribute(element, 'style') ?? '', isSheet ? codeOf(element) : ''];
  if (element.tagName === 'link') css.push(embeddedText(own[0]));
  return [...own, ...cssReferences(css.join('\n'))];
}

function scriptAddresses(script: string): string[] {
  const addresses = script.match(USES_NETWORK.test(script) ? ADDRESS : LOADED_ADDRESS) ?? [];
  return addresses.filter((address) => !libraryAt(address));
}

function* addressWarnings(addresses: string[]): Generator<string> {
  for (const address of addresses) {
    const kind = kindOfReference(address);
    const shown = address.slice(0, ADDRESS_CHARACTERS);
    if (kind === 'network') yield `${shown} will not load: a page has no network.`;
    if (kind === 'file')
      yield `${shown} will not load: it is missing, or is not an image, style, font or script under the page's own folder.`;
  }
}

function* warningsOf(element: Element): Generator<string> {
  const script = scriptOf(element);
  yield* addressWarnings([...addressesOf(element), ...scriptAddresses(script)]);
  const { tagName, attrs } = element;
  const type = attribute(element, 'type')?.toLowerCase() ?? '';
  if (['iframe', 'object', 'embed'].includes(tagName)) {
    const address = (attribute(element, 'src') ?? attribute(element, 'data'))?.slice(0, ADDRESS_CHARACTERS);
    yield `An <${tagName}> is not shown in a page${address ? `, so ${address} will not load` : ''}.`;
  }
  if (type === 'file') yield 'A file input sends only the names of its files.';
  const isField = ['input', 'select', 'textarea'].includes(tagName) && !/^(submit|button|reset|image)$/.test(type);
  if (isField && !attrs.some(({ name }) => ['name', 'id', 'disabled'].includes(name))) {
    yield `A <${tagName}> has no name, so its value will not be in the answer.`;
  }
  for (const [pattern, warning] of SCRIPT_WARNINGS) if (pattern.test(script)) yield warning;
}

function* importWarnings(elements: Element[]): Generator<string> {
  for (const address of importsOf(elements).values()) {
    if (libraryAt(address)) continue;
    if (kindOfReference(address) === 'network') yield* addressWarnings([address]);
    else if (/^\.{0,2}\//.test(address))
      yield `${address.slice(0, ADDRESS_CHARACTERS)} will not load: webpane embeds no file that a script imports.`;
  }
}

/** What in a page will not work as its author meant. */
export function findWarnings(elements: Element[]): string[] {
  return [...importWarnings(elements), ...elements.flatMap((element) => [...warningsOf(element)])];
}

/** Each once, and no more than a reply has room for. */
export function fewWarnings(warnings: string[]): string[] {
  const all = [...new Set(warnings)];
  return all.length > MAX_WARNINGS ? [...all.slice(0, MAX_WARNINGS), `And ${all.length - MAX_WARNINGS} more.`] : all;
}
