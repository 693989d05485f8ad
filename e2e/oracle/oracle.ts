import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installFaults } from './faults';
import { Dice, generateRepository } from './generator';
import { Sequence, type Tally } from './sequence';

const SEQUENCES = Number(process.env.SOAK_SEQUENCES ?? 100);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** To repeat one sequence that has failed. */
const ONLY = process.env.RECTO_TEST_SEQUENCE;
const SEQUENCES_PER_REPOSITORY = 5;
const HALVES = 2;

/** The faults act on a whole process, so each half of the sequences has a test file, and a core, of its own. */
export function testHalf(half: number): void {
  const count = Math.ceil(SEQUENCES / HALVES);
  test(`in ${count} sequences, what is refused or undone changes nothing, and no byte is lost`, {
    timeout: count * 20_000,
  }, async () => {
    installFaults();
    // In memory where there is room for it, since waiting for a disk would take most of the time.
    const top = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'recto-oracle-'));
    onTestFinished(() => void (ONLY || rmSync(top, { recursive: true, force: true })));
    const [home, original] = [join(top, 'home'), join(top, 'original')];
    const [tally, failures]: [Tally, string[]] = [new Map(), []];
    let made: { seed: number; features: string[] } | undefined;
    for (let number = half * count; number < (half + 1) * count; number++) {
      if (ONLY && Number(ONLY) !== number) continue;
      const seed = SEED * 1_000_003 + Math.floor(number / SEQUENCES_PER_REPOSITORY);
      rmSync(home, { recursive: true, force: true });
      if (made?.seed !== seed) {
        made = { seed, features: generateRepository(home, new Dice(-seed)) };
        rmSync(original, { recursive: true, force: true });
        execFileSync('mv', [home, original]);
      }
      execFileSync('cp', ['-a', original, home]);
      const sequence = new Sequence(home, new Dice(SEED * 1_000_003 + number), tally);
      await sequence.run().catch((error: Error) => {
        error.message = `Sequence ${number} (${made?.features.join(', ')}):\n  ${sequence.log.join('\n  ')}\n${error.message}`;
        if (ONLY) throw error;
        failures.push(error.message);
        console.error(error.message);
      });
    }
    if (process.env.SOAK_SEQUENCES)
      console.log(
        [...tally]
          .map(([key, total]) => `${key} ${total}`)
          .sort()
          .join('\n'),
      );
    expect(failures).toEqual([]);
  });
}
