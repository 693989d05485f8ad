import { attribute, codeOf, type Element } from './html-tree';
import { cssReferences, kindOfReference, loadingAttributes, SRCSET_REFERENCE } from './references';

const MAX_WARNINGS = 20;
const ADDRESS_CHARACTERS = 120;

const SCRIPT_WARNINGS: [RegExp, string][] = [
  [
    /\b(fetch\s*\(|XMLHttpRequest|WebSocket|EventSource|sendBeacon)|\bfrom\s*["']https?:/,
    'A script uses the network, which a page cannot reach. A plain <form> needs no script to be answered.',
  ],
  [
    /\b(localStorage|sessionStorage|indexedDB|document\.cookie)\b/,
    'A script uses storage, which throws in a page. The pane keeps form input by itself.',
  ],
  [
    /(?<![\w.])(window\.)?(alert|confirm|prompt)\s*\(|window\.open\s*\(/,
    'A script opens a dialog or a window, which a page cannot.',
  ],
  [/\bdocument\.open\s*\(/, 'A script calls document.open(), which throws in a page.'],
  [/\.srcdoc\b|createElement\s*\(\s*["'`]iframe/, 'A script makes a frame, which a page cannot have.'],
  [/navigator\.clipboard|execCommand\s*\(/, 'A script uses the clipboard, which a page cannot.'],
];

/** The text of an embedded stylesheet or script. */
function embeddedText(address = ''): string {
  const encoded = /^data:text\/[^,]*;base64,(.*)$/s.exec(address)?.[1];
  return encoded ? Buffer.from(encoded, 'base64').toString() : '';
}

function addressesOf(element: Element): string[] {
  const own = loadingAttributes(element).flatMap((name) => {
    const value = attribute(element, name) ?? '';
    return name === 'srcset' ? (value.match(SRCSET_REFERENCE) ?? []) : value;
  });
  const css = [attribute(element, 'style') ?? '', element.tagName === 'style' ? codeOf(element) : ''];
  if (element.tagName === 'link') css.push(embeddedText(own[0]));
  return [...own, ...cssReferences(css.join('\n'))];
}

function* warningsOf(element: Element): Generator<string> {
  for (const address of addressesOf(element)) {
    const kind = kindOfReference(address);
    const shown = address.slice(0, ADDRESS_CHARACTERS);
    if (kind === 'network') yield `${shown} will not load: a page has no network.`;
    if (kind === 'file')
      yield `${shown} will not load: webpane embeds only images, styles, fonts and scripts that are under the page's own folder.`;
  }
  const { tagName, attrs } = element;
  const type = attribute(element, 'type')?.toLowerCase() ?? '';
  if (['iframe', 'object', 'embed'].includes(tagName)) yield `An <${tagName}> is not shown in a page.`;
  if (type === 'file') yield 'A file input sends only the names of its files.';
  const isField = ['input', 'select', 'textarea'].includes(tagName) && !/^(submit|button|reset|image)$/.test(type);
  if (isField && !attrs.some(({ name }) => ['name', 'id', 'disabled'].includes(name))) {
    yield `A <${tagName}> has no name, so its value will not be in the answer.`;
  }
  const handlers = attrs.filter(({ name }) => name.startsWith('on')).map(({ value }) => value);
  const script = [
    ...handlers,
    ...(tagName === 'script' ? [codeOf(element), embeddedText(attribute(element, 'src'))] : []),
  ].join('\n');
  for (const [pattern, warning] of SCRIPT_WARNINGS) if (pattern.test(script)) yield warning;
}

/** What in a page will not work as its author meant. */
export function findWarnings(elements: Element[]): string[] {
  const all = [...new Set(elements.flatMap((element) => [...warningsOf(element)]))];
  return all.length > MAX_WARNINGS ? [...all.slice(0, MAX_WARNINGS), `And ${all.length - MAX_WARNINGS} more.`] : all;
}
