/** Everything in CSS that can load something, but for an address that is embedded or within the page. */
const LOADER = /@import|image-set\(|\b(?:src|image)\(|url\((?!\s{0,20}["']?(?:data:|#))/gi;
const ESCAPE = /\\(?:([\da-f]{1,6})(?:\r\n|\s)?|([\s\S]))/gi;

/** CSS lets a name be spelled with escapes, as in `\75rl(`. */
function withPlainNames(css: string): string {
  return css.replace(ESCAPE, (whole, hex: string | undefined, itself: string) => {
    const character = hex ? String.fromCharCode(Math.min(Number.parseInt(hex, 16), 0xffff)) : itself;
    return /[a-z-]/i.test(character) ? character : whole;
  });
}

/** Gives each loader a name that no browser knows, so that only its own declaration or rule is dropped. */
export function withoutAddresses(css: string): string {
  const plain = withPlainNames(css);
  const disarmed = plain.replace(LOADER, (loader) => (loader.startsWith('@') ? '@unloaded' : 'unloaded('));
  return disarmed === plain ? css : disarmed;
}
