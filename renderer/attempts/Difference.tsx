import type { TaskView } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { StoredImage } from '../answering/Picture';
import { Comparison } from '../base/diff/Comparison';
import { Select } from '../ui/Select';
import { nameOf } from './names';

/** One attempt's working tree against another's. */
export function Difference({ tasks }: { tasks: TaskView[] }): ReactElement | null {
  const [[fromId, toId], setPair] = useState<[string?, string?]>([]);
  const from = tasks.find(({ id }) => id === fromId) ?? tasks[0];
  const others = tasks.filter((task) => task !== from);
  const to = others.find(({ id }) => id === toId) ?? others[0];
  if (!from || !to) return null;
  const options = tasks.map((task): [string, string] => [task.id, nameOf(task)]);
  // Choosing the one that is on the other side swaps the two.
  const chooseFrom = (id: string): void => setPair([id, id === to.id ? from.id : to.id]);
  const chooseTo = (id: string): void => setPair([id === from.id ? to.id : from.id, id]);
  return (
    <>
      <div className="row">
        <span className="dim">From</span>
        <Select label="From" value={from.id} options={options} onChange={chooseFrom} />
        <span className="dim">to</span>
        <Select label="To" value={to.id} options={options} onChange={chooseTo} />
      </div>
      <Comparison
        key={`${from.id} ${to.id}`}
        from={{ dir: from.dir, name: from.branch }}
        to={{ dir: to.dir, name: to.branch }}
        Image={StoredImage}
      />
    </>
  );
}
