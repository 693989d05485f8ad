import { ArrowDown, ArrowUp, TableOfContents } from 'lucide-react';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { formatCount } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import type { PageController } from './page-controller';
import { goToChange } from './shown-page';

const INDENT_PIXELS = 12;

/** The ways through a page: by what has changed, and by its headings. */
export function ReadingTools({ controller }: { controller: PageController }): ReactElement {
  const { changes, isClean, headings } = useStore(controller.store);
  const topLevel = Math.min(...headings.map(({ level }) => level));
  return (
    <>
      {changes > 0 && (
        <fieldset className="revisions changes" aria-label="Changes in this revision">
          <button
            type="button"
            className={`chip ${isClean ? 'dim' : 'ok'}`}
            title={isClean ? 'Show the changes' : 'Show the clean text'}
            aria-pressed={!isClean}
            onClick={() => void controller.showClean(!isClean)}
          >
            {formatCount(changes, 'change')}
          </button>
          <IconButton
            label="Previous change"
            icon={ArrowUp}
            data-repeats
            disabled={isClean}
            onClick={() => goToChange(-1)}
          />
          <IconButton
            label="Next change"
            icon={ArrowDown}
            data-repeats
            disabled={isClean}
            onClick={() => goToChange(1)}
          />
        </fieldset>
      )}
      {headings.length > 0 && (
        <Menu align="end" trigger={<IconButton label="Outline" icon={TableOfContents} />}>
          {headings.map(({ level, text }, index) => (
            <MenuItem
              key={index}
              before={level > topLevel && <span style={{ width: (level - topLevel - 1) * INDENT_PIXELS + 4 }} />}
              onSelect={() => controller.link.tell({ type: 'go-to-heading', index })}
            >
              {text}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
