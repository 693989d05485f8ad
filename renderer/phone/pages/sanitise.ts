// A browser's frame can make connections that no policy stops, so whatever could make one is taken out of a page first.
import DOMPurify, { type Config } from 'dompurify';
import { withoutAddresses } from './css-addresses';

/** DOMPurify admits only the tags and attributes that it lists: no script, link, meta, base, frame, object or ping. */
const RULES: Config = {
  WHOLE_DOCUMENT: true,
  // The first repeats a part of a drawing. The others hold a formula's source, which would show without them.
  ADD_TAGS: ['use', 'semantics', 'annotation'],
  ADD_ATTR: ['form', 'formnovalidate'],
  FORBID_TAGS: ['template'],
  FORBID_ATTR: ['action', 'formaction', 'srcset', 'background', 'poster', 'cite', 'download'],
  // It would take the name from a field called "title" or "name". The frame's script allows for such names.
  SANITIZE_DOM: false,
};
const ADDRESS_ATTRIBUTES = ['href', 'xlink:href', 'src'];
const SVG = 'http://www.w3.org/2000/svg';

/** A browser may connect to where a link leads before it is followed, so only `watchLinks` is told where that is. */
function disarmLink(link: Element): void {
  const address = link.getAttribute('href') ?? link.getAttribute('xlink:href');
  if (address === null) return;
  link.removeAttribute('xlink:href');
  link.setAttribute('href', '#');
  link.setAttribute('data-recto-link', address);
}

function disarm(element: Element): void {
  const isInDrawing = element.namespaceURI === SVG;
  element.removeAttribute('data-recto-link');
  if (['a', 'area'].includes(element.localName)) disarmLink(element);
  if (element.localName === 'style') element.textContent = withoutAddresses(element.textContent);
  for (const attribute of [...element.attributes]) {
    const { name, value } = attribute;
    if (ADDRESS_ATTRIBUTES.includes(name)) {
      const staysInPage = name !== 'src' && value.startsWith('#');
      if (!staysInPage && !value.startsWith('data:')) element.removeAttribute(name);
    } else if (name === 'style' || isInDrawing) attribute.value = withoutAddresses(value);
  }
}

const purifier = DOMPurify();
purifier.addHook('afterSanitizeAttributes', disarm);

export function sanitise(html: string): string {
  return purifier.sanitize(`<!doctype html>${html}`, RULES);
}
