import './comparison.css';
import { Columns2, RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Empty } from '../../ui/Empty';
import { formatCount } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { onFirstUse } from '../../ui/on-first-use';
import { useLoaded } from '../../ui/use-loaded';
import { request } from '../bridge';
import type { ImageView } from './FileFacts';
import { toggleLook, useDiffLook } from './look';

const ComparedFiles = onFirstUse(async () => (await import('./ComparedFiles')).ComparedFiles);

interface Side {
  dir: string;
  name: string;
}

/** The diff from one checkout's working tree to another's, to read only. Give it a new key for another pair. */
export function Comparison({ from, to, Image }: { from: Side; to: Side; Image: ImageView }): ReactElement {
  const [looks, setLooks] = useState(0);
  const isSplit = useDiffLook((look) => look.isSplit);
  const { value, failure } = useLoaded(() => request('attempts.compare', { dir: to.dir, other: from.dir }), [looks]);
  return (
    <section className="comparison" aria-label="Difference">
      <div className="row">
        <p className="grow dim">
          {value && `${formatCount(value.files.length, 'file')} ${value.files.length === 1 ? 'differs' : 'differ'}, `}
          {value ? 'uncommitted' : 'Uncommitted'} work included. − is in {from.name}, and + is in {to.name}.
        </p>
        <IconButton label="Side by side" icon={Columns2} aria-pressed={isSplit} onClick={() => toggleLook('isSplit')} />
        <IconButton label="Compare again" icon={RefreshCw} onClick={() => setLooks(looks + 1)} />
      </div>
      {failure ? (
        <Empty title="They cannot be compared" isFailure>
          {failure}
        </Empty>
      ) : value?.files.length ? (
        <ComparedFiles key={value.from + value.to} dir={to.dir} comparison={value} Image={Image} />
      ) : (
        <Empty title={value ? 'Their files are the same' : 'Looking…'} />
      )}
    </section>
  );
}
