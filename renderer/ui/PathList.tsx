import type { ReactElement } from 'react';
import { inPlainSight } from './plain-sight';

/** Every one of some files, in a box that scrolls. */
export function PathList({ label, paths }: { label: string; paths: string[] }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="listing paths" aria-label={label} tabIndex={0}>
      {paths.map((path) => inPlainSight(path.replaceAll('\n', '\\n'))).join('\n')}
    </section>
  );
}
