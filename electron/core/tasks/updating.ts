import { type Landed, notLanded } from '@shared/landing';
import type { Base } from '../../git/base';
import { branchOf, type Checkout, isAncestor } from '../../git/checkout';
import { hasAllOf } from '../../git/landed';
import { tipsOfBase } from '../../git/upstream';
import type { Writer } from '../../writer/writer';
import type { Board } from './board';
import type { TaskRecords } from './task-records';

const NOTHING = 'Nothing was changed.';

interface Parts {
  records: TaskRecords;
  board: Board;
  writer: Writer;
  baseOf(checkout: Checkout): Promise<Base>;
}

/** Brings a task up to `commit`, which the user saw as its base's latest. */
export async function updateTask(
  { records, board, writer, baseOf }: Parts,
  dir: string,
  commit: string,
): Promise<Landed> {
  const task = records.get(dir);
  const obstacle = (): string | undefined => board.workerIn(task);
  const busy = obstacle();
  if (busy) return notLanded(`${busy} ${NOTHING}`);
  const checkout = await writer.open(dir);
  const [branch, base] = await Promise.all([branchOf(checkout), baseOf(checkout)]);
  if (!branch) return notLanded(`${dir} is on no branch. ${NOTHING}`);
  const { local, remote } = await tipsOfBase(checkout, base.name);
  try {
    for (const tip of [local, remote])
      if (tip && (await isAncestor(checkout, commit, tip.commit))) {
        const landed = base.isLanded && (await hasAllOf(checkout, commit, base.commit)) ? base.commit : undefined;
        const onto = { name: tip.name, commit };
        return await writer.update(checkout, { branch, base: base.name, onto, landed, obstacle });
      }
    return notLanded(`${base.name} no longer has the commit that was shown. ${NOTHING}`);
  } finally {
    await board.standings.lookAt(dir);
  }
}
