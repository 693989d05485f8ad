import { type Style, styledRuns, withoutStyles } from '@shared/log-lines';
import { pathsIn, type WrittenPath } from '@shared/path-links';
import type { CSSProperties, ReactElement, ReactNode } from 'react';

type Color = NonNullable<Style['color']>;

/** The first 16 are the terminal's own, then come a cube of 6 × 6 × 6 and 24 greys. */
function cssColorOf(color: Color | undefined): string | undefined {
  if (typeof color !== 'number') return color && `rgb(${color.join(' ')})`;
  if (color < 16) return `var(--ansi-${color})`;
  const levelOf = (step: number): number => (step % 6 === 0 ? 0 : 55 + (step % 6) * 40);
  const levels = [36, 6, 1].map((unit) =>
    color < 232 ? levelOf(Math.floor((color - 16) / unit)) : 8 + (color - 232) * 10,
  );
  return `rgb(${levels.join(' ')})`;
}

function cssOf({ color, background, isBold, isDim, isItalic, isUnderlined, isInverse }: Style): CSSProperties {
  const [ink, ground] = [cssColorOf(color), cssColorOf(background)];
  return {
    color: isInverse ? (ground ?? 'var(--log-ground)') : ink,
    background: isInverse ? (ink ?? 'var(--log-ink)') : ground,
    fontWeight: isBold ? 700 : undefined,
    opacity: isDim ? 0.7 : undefined,
    fontStyle: isItalic ? 'italic' : undefined,
    textDecoration: isUnderlined ? 'underline' : undefined,
  };
}

interface Props {
  line: string;
  before: Style;
  /** By a path as it is written, the file that it means. */
  files: ReadonlyMap<string, string | null>;
  onOpen(file: WrittenPath, prefersEditor: boolean): void;
}

export function LogLine({ line, before, files, onOpen }: Props): ReactElement {
  const { runs } = styledRuns(line, before);
  const slice = (from: number, to: number): ReactNode => {
    let end = 0;
    return runs.map(({ text, style }) => {
      const start = end;
      end += text.length;
      const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
      return (
        part && (
          <span key={start} style={cssOf(style)}>
            {part}
          </span>
        )
      );
    });
  };
  const plain = withoutStyles(line);
  const parts: ReactNode[] = [];
  let drawn = 0;
  for (const written of pathsIn(plain)) {
    const path = files.get(written.path);
    if (!path || written.start < drawn) continue;
    parts.push(
      <span key={`before ${written.start}`}>{slice(drawn, written.start)}</span>,
      <button
        key={written.start}
        type="button"
        tabIndex={-1}
        title={path}
        onClick={({ altKey }) => onOpen({ ...written, path }, altKey)}
      >
        {slice(written.start, written.end)}
      </button>,
    );
    drawn = written.end;
  }
  return (
    <div>
      {parts}
      {slice(drawn, plain.length)}
    </div>
  );
}
