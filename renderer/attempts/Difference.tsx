import { type ReactElement, useState } from 'react';
import { StoredImage } from '../answering/Picture';
import { Comparison } from '../base/diff/Comparison';
import { Select } from '../ui/Select';

/** An attempt's checkout, with its short name and the one to choose it by. */
interface Side {
  dir: string;
  name: string;
  label: string;
}

/** One attempt's working tree against another's. */
export function Difference({ sides }: { sides: Side[] }): ReactElement | null {
  const [[fromDir, toDir], setPair] = useState<[string?, string?]>([]);
  const from = sides.find(({ dir }) => dir === fromDir) ?? sides[0];
  const others = sides.filter((side) => side !== from);
  const to = others.find(({ dir }) => dir === toDir) ?? others[0];
  if (!from || !to) return null;
  const options = sides.map(({ dir, label }): [string, string] => [dir, label]);
  // Choosing the one that is on the other side swaps the two.
  const chooseFrom = (dir: string): void => setPair([dir, dir === to.dir ? from.dir : to.dir]);
  const chooseTo = (dir: string): void => setPair([dir === from.dir ? to.dir : from.dir, dir]);
  return (
    <>
      <div className="row">
        <span className="dim">From</span>
        <Select label="From" value={from.dir} options={options} onChange={chooseFrom} />
        <span className="dim">to</span>
        <Select label="To" value={to.dir} options={options} onChange={chooseTo} />
      </div>
      <Comparison key={`${from.dir} ${to.dir}`} from={from} to={to} Image={StoredImage} />
    </>
  );
}
