import type { RetryOf } from '@shared/task';
import type { ReactElement } from 'react';
import { ShowChanges } from './AttemptColumn';
import { nameOfOriginal } from './names';

/** A first attempt that was made in a checkout which is no task's, and so has none of a task's figures. */
export function OriginalColumn({ original }: { original: RetryOf }): ReactElement {
  return (
    <article className="attempt" aria-label={nameOfOriginal(original)}>
      <header>
        <h3 className="clip">First attempt</h3>
        <p className="dim clip" title={original.dir}>
          {nameOfOriginal(original)}
        </p>
      </header>
      <p className="dim grow">
        It is not a task, so keeping another attempt leaves it as it is. Difference compares its files, as they are now,
        with a retry’s.
      </p>
      <div className="row">
        <ShowChanges dir={original.dir} />
      </div>
    </article>
  );
}
