import type { Tab } from '@shared/app-state';
import { ChevronLeft, ChevronRight, Ellipsis, MessageSquarePlus, Minimize2, Search } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { commandItem, keysOf } from '../base/commands';
import { act } from '../base/failures';
import { selectPage } from '../base/page-selection';
import { togglePane, usePaneView, zoomPage } from '../base/pane-view';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import type { PanePage } from './pages-store';
import { ReadingTools } from './ReadingTools';
import { commentOnPage, findInPage, useShownPage } from './shown-page';

export function PageTools({ tab, page, revision }: { tab: Tab; page: PanePage; revision: number }): ReactElement {
  const { size, zoom } = usePaneView();
  const controller = useShownPage((shown) => shown.controller);
  const hasReplies = useApp(({ agents }) => agents?.find(({ id }) => id === tab.agent)?.hasHistory);
  const ref = { conversation: page.conversation, name: page.name };
  const flip = (to: number): void => selectPage(tab.id, page, to < page.revision ? to : undefined);
  return (
    <>
      {controller && <ReadingTools controller={controller} />}
      {page.revision > 1 && (
        <fieldset className="revisions" aria-label="Revisions">
          <IconButton
            label="Earlier revision"
            icon={ChevronLeft}
            data-repeats
            disabled={revision === 1}
            onClick={() => flip(revision - 1)}
          />
          <span className={revision < page.revision ? '' : 'dim'}>
            {revision}/{page.revision}
          </span>
          <IconButton
            label="Later revision"
            icon={ChevronRight}
            data-repeats
            disabled={revision === page.revision}
            onClick={() => flip(revision + 1)}
          />
        </fieldset>
      )}
      <IconButton label="Add a comment" icon={MessageSquarePlus} onClick={commentOnPage} />
      <IconButton label="Find" icon={Search} onClick={findInPage} />
      <Menu align="end" trigger={<IconButton label="More for this page" icon={Ellipsis} />}>
        <MenuItem hint={keysOf('larger-text')} onSelect={() => zoomPage(1)}>
          Zoom in
        </MenuItem>
        <MenuItem hint={keysOf('smaller-text')} onSelect={() => zoomPage(-1)}>
          Zoom out
        </MenuItem>
        <MenuItem hint={`${Math.round(zoom * 100)}% now`} disabled={zoom === 1} onSelect={() => zoomPage(0)}>
          Actual size
        </MenuItem>
        <MenuItem hint={keysOf('fill-window')} onSelect={() => togglePane('full')}>
          {size === 'full' ? 'Show the terminal' : 'Fill the window'}
        </MenuItem>
        <MenuSeparator />
        {hasReplies && (
          <>
            <MenuItem {...commandItem('last-reply')} />
            <MenuItem {...commandItem('earlier-reply')} />
            <MenuSeparator />
          </>
        )}
        <MenuItem onSelect={() => act('pages.copy', { page: ref, revision })}>Copy</MenuItem>
        <MenuItem onSelect={() => act('pages.saveAs', { page: ref, revision })}>Save as one file…</MenuItem>
        <MenuItem onSelect={() => controller?.stop()}>Stop the page</MenuItem>
        <MenuSeparator />
        <MenuItem onSelect={() => act('pages.remove', { page: ref })}>Move to the trash</MenuItem>
      </Menu>
      {size === 'full' && <IconButton label="Show the terminal" icon={Minimize2} onClick={() => togglePane('full')} />}
    </>
  );
}
