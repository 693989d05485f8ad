import { expect, test } from 'vitest';
import { withoutAddresses } from './css-addresses';

test.each([
  ['a { background: URL( "//far/a.png" ) }', 'a { background: unloaded( "//far/a.png" ) }'],
  ['a { background: \\75 r\\l(//far) }', 'a { background: unloaded(//far) }'],
  ['a { background: -webkit-image-set("//far" 1x) }', 'a { background: -webkit-unloaded("//far" 1x) }'],
  ['@\\69mport "//far"; a { color: red }', '@unloaded "//far"; a { color: red }'],
])('%s loads nothing', (css, disarmed) => {
  expect(withoutAddresses(css)).toBe(disarmed);
});

test('what is embedded or within the page stays, and so do escapes', () => {
  const css = '.a\\:b::after { content: "\\41\\\\75"; fill: url(#dots); background: url("data:image/png;base64,AA") }';
  expect(withoutAddresses(css)).toBe(css);
});
