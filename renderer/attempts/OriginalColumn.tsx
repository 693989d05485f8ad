import type { RetryOf, TaskView } from '@shared/task';
import type { ReactElement } from 'react';
import { ShowChanges } from './AttemptColumn';
import { nameOfOriginal } from './names';
import { Prompts } from './Prompts';

/** A first attempt that was made in a checkout which is no task's, and so has none of a task's figures. */
export function OriginalColumn({ original, retries }: { original: RetryOf; retries: TaskView[] }): ReactElement {
  return (
    <article className="attempt" aria-label={nameOfOriginal(original)}>
      <header>
        <h3 className="clip">First attempt</h3>
        <p className="dim clip" title={original.dir}>
          {nameOfOriginal(original)}
        </p>
      </header>
      <Prompts retries={retries} />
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
