import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installFaults, withFault } from '../oracle/faults';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { Repository } from '../support/repository';

test('a revert that removes one folder and makes another changes nothing, at whichever step the disk fills', async () => {
  installFaults();
  const repository = Repository.alone({ 'old/a.txt': 'a\n' });
  const desk = new Desk(repository);
  const turn = await desk.turn(repository, () => {
    rmSync(repository.path('old'), { recursive: true });
    repository.write({ 'new/b.txt': 'b\n' });
  });
  const [checkout, before] = [await desk.open(repository), filesUnder(repository.dir)];
  for (let at = 1; ; at++) {
    const { error } = await withFault({ kind: 'full', at }, () => desk.writer.revert(checkout, 'it', turn));
    if (!error) break;
    expect([at, error.message, filesUnder(repository.dir)]).toEqual([at, expect.stringContaining('is full'), before]);
  }
  expect(repository.git('status', '--porcelain')).toBe('');
});
