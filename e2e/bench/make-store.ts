// make-store HOME SCALE: at scale 1, 2,000 conversations and about 1 GB, with one transcript of 200 MB.

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { seededRandom } from '../support/random';
import type { Exchange } from '../support/stores';
import { writeClaude, writeCodex, writeOpencode } from '../support/stores';

const VOCABULARY = 60_000;
const BYTES_AN_EXCHANGE = 10_200;
const [home = '', scale = '1'] = process.argv.slice(2);
const random = seededRandom(1);

function newWord(rank: number): string {
  const [first, range, length] =
    rank % 40 === 39 ? [0x4e00, 3000, 2 + random() * 6] : [97, 26, 2 + Math.log10(rank + 1) + random() * 3];
  return String.fromCharCode(...Array.from({ length }, () => first + random() * range));
}

const words = ['the', 'return', ...Array.from({ length: VOCABULARY }, (_, rank) => newWord(rank))];
[words[300], words[900]] = ['sourdough', '東京のパン屋'];

/** Word frequencies follow Zipf's law, as they do in prose and code. */
function text(characters: number): string {
  let made = '';
  while (made.length < characters)
    made += words[Math.floor(VOCABULARY ** random()) - 1] + (random() < 0.1 ? '.\n' : ' ');
  return made;
}

function* exchanges(bytes: number, lastWords: string): Generator<Exchange> {
  for (let left = bytes; left > 0; left -= BYTES_AN_EXCHANGE) {
    const reply = text(700) + (left <= BYTES_AN_EXCHANGE ? lastWords : '');
    yield { prompt: text(150), reply, command: text(60), output: text(random() * 6000) };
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
