import type { Tab } from '@shared/app-state';
import { pageKey } from '@shared/page';
import { Check } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { formatAge } from '../ui/format';
import { useNow } from '../ui/use-now';
import type { PanePage } from './pages-store';
import { selectPage } from './use-tab-pages';

export function PageChips({ tab, pages, selected }: { tab: Tab; pages: PanePage[]; selected: PanePage }): ReactElement {
  const now = useNow();
  const strip = useRef<HTMLElement>(null);
  const selectedKey = pageKey(selected);
  useEffect(() => {
    if (selectedKey) strip.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ inline: 'nearest' });
  }, [selectedKey]);
  return (
    <nav className="chips" aria-label="Published pages" ref={strip}>
      {pages.map((page) => (
        <button
          type="button"
          key={pageKey(page)}
          className="chip"
          title={page.title}
          aria-current={page === selected}
          onClick={() => selectPage(tab.id, page)}
        >
          {page.unread && <span className="unread" role="img" aria-label="Unread" />}
          <span className="clip">{page.title}</span>
          <span className="dim">· {formatAge(page.publishedAt, now)}</span>
          {page.answers.length > 0 && !page.awaitsAnswer && (
            <Check size={13} className="ok" role="img" aria-label="Answered" />
          )}
        </button>
      ))}
    </nav>
  );
}
