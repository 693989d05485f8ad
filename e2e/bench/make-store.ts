// make-store HOME SCALE: at scale 1, 2,000 conversations and about 1 GB, with one transcript of 200 MB.

import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../support/random';
import type { Exchange } from '../support/stores';
import { writeClaude, writeCodex, writeOpencode } from '../support/stores';

const BYTES_AN_EXCHANGE = 9600;
const [home = '', scale = '1'] = process.argv.slice(2);
const random = seededRandom(1);

/** Real prose and code: the read-me files and sources of the installed packages, without the minified ones. */
function corpusOf(ending: RegExp, characters: number): string {
  const packages = join(__dirname, '..', '..', 'node_modules');
  const names = readdirSync(packages, { recursive: true, encoding: 'utf8' })
    .filter((name) => ending.test(name))
    .sort();
  let corpus = '';
  while (corpus.length < characters && names.length > 0) {
    const path = join(packages, names.splice(random() * names.length, 1)[0] ?? '');
    const content = statSync(path).isFile() ? readFileSync(path, 'utf8').slice(0, 50_000) : '';
    if (!/[^\n]{1000}/.test(content.slice(0, 5000))) corpus += content;
  }
  return corpus;
}

const [prose, code] = [corpusOf(/\.md$/, 5e6), corpusOf(/\.[jt]s$/, 30e6)];

function text(characters: number, corpus: string = prose): string {
  const start = random() * (corpus.length - characters);
  return corpus.slice(start, start + characters).toWellFormed();
}

function* exchanges(bytes: number, lastWords: string): Generator<Exchange> {
  for (let left = bytes; left > 0; left -= BYTES_AN_EXCHANGE) {
    const reply = `${text(700)} ${left <= BYTES_AN_EXCHANGE ? lastWords : ''}`;
    yield {
      prompt: text(150) + (random() < 0.02 ? ' 東京のパン屋' : ''),
      reply,
      command: text(60, code),
      output: text(random() * 6000, code),
    };
  }
}

const preamble = text(60_000);
const count = 2000 * Number(scale);
for (let number = 0; number < count; number++) {
  const bytes = number === 0 ? 200e6 * Number(scale) : random() * 720e3;
  const startMs = Date.now() - (count - number) * 3_600_000;
  const made = {
    id: randomUUID(),
    dir: join(home, `project-${number % 25}`),
    startMs,
    preamble,
    exchanges: exchanges(bytes, `needle${number}x`),
  };
  if (number % 5 < 2) writeClaude(home, made);
  else if (number % 5 < 4) writeCodex(home, made);
  else writeOpencode(home, { ...made, id: `ses_${number}` }, text(30));
}
