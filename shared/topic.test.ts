import { expect, test } from 'vitest';
import { parseTopicName } from './topic';

test.for([
  [' #12 ', { number: 12 }],
  ['!12', { number: 12, kind: 'pull-request' }],
  [
    'https://github.com/a/b/pull/7/files#r1',
    { number: 7, kind: 'pull-request', project: { server: 'github.com', path: 'a/b' } },
  ],
  ['gitlab.com/a/b/c/-/issues/3?x=1', { number: 3, kind: 'issue', project: { server: 'gitlab.com', path: 'a/b/c' } }],
  ['fix #12', undefined],
  ['https://github.com/a/b', undefined],
])('%s names an issue or a pull request, or does not', ([text, expected]) => {
  expect(parseTopicName(text)).toEqual(expected);
});
