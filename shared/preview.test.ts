import { expect, test } from 'vitest';
import { previewAddress } from './preview';

test.each([
  ['5173', 'http://localhost:5173/'],
  [':3000/cart?x=1', 'http://localhost:3000/cart?x=1'],
  [' LOCALHOST:8080 ', 'http://localhost:8080/'],
  ['127.0.0.1:4000', 'http://127.0.0.1:4000/'],
  ['http://0.0.0.0:8000/', 'http://localhost:8000/'],
  ['https://shop.localhost/#/a', 'https://shop.localhost/#/a'],
  ['[::1]:9000', 'http://[::1]:9000/'],
])('%j is previewed as %s', (written, address) => {
  expect(previewAddress(written)).toBe(address);
});

test.each([
  ['https://example.com/', 'example.com is not a loopback address'],
  ['192.168.1.4:5173', '192.168.1.4 is not a loopback address'],
  ['http://localhost.example.com', 'localhost.example.com is not'],
  ['http://localhost:80@example.com', 'example.com is not'],
  ['file:///etc/hosts', 'is not a web address'],
  ['javascript:alert(1)', 'is not a web address'],
  ['', 'is not a web address'],
])('%j is refused by name', (written, reason) => {
  expect(() => previewAddress(written)).toThrow(reason);
});
