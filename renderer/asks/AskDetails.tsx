import type { Detail } from '@shared/ask';
import type { ReactElement } from 'react';
import { formatCount } from '../ui/format';
import { diffRuns, inPlainSight } from '../ui/plain-sight';

/** More than this may run off the screen, so its length is said above it. */
const SHORT = { lines: 6, characters: 400 };

function Part({ label, text, style }: Detail): ReactElement {
  const shown = inPlainSight(text);
  if (style === 'words') return <p className="dim">{shown}</p>;
  const lines = shown.trimEnd().split('\n').length;
  const isLong = lines > SHORT.lines || shown.length > SHORT.characters;
  if (label && style === 'code' && lines === 1 && !isLong)
    return (
      <p className="dim">
        {inPlainSight(label)} <code>{shown}</code>
      </p>
    );
  const counts = `+${text.match(/^\+/gm)?.length ?? 0} −${text.match(/^-/gm)?.length ?? 0}`;
  return (
    <figure>
      <figcaption className="row dim">
        {label && <span className="grow">{inPlainSight(label)}</span>}
        {shown !== text && <span className="caution">Has hidden characters</span>}
        {isLong && (
          <span>
            {style === 'diff' ? counts : `${formatCount(lines, 'line')}, ${formatCount(text.length, 'character')}`}
          </span>
        )}
      </figcaption>
      <pre>
        {style === 'diff'
          ? diffRuns(shown).map((run) => (
              <span key={run.start} data-change={run.change}>
                {`${run.text}\n`}
              </span>
            ))
          : shown}
      </pre>
    </figure>
  );
}

export function AskDetails({ details }: { details: Detail[] }): ReactElement {
  return (
    <div className="ask-details selectable">
      {details.map((detail, position) => (
        <Part key={position} {...detail} />
      ))}
    </div>
  );
}
