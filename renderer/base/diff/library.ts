// How every diff is given to the library that draws it. Import this only from code that is loaded on first use.
import './diff.css';
import { type FileDiffMetadata, i18n, preloadHighlighter, processFile } from '@pierre/diffs';
import type { CodeViewReactOptions } from '@pierre/diffs/react';
import type { ChangedFile } from '@shared/review';
import { isPhone } from '../bridge';
import innerStyles from './inner.css?inline';

/** Such a line is minified code or data, and wrapping it takes seconds. */
const LONG_LINE = 10_000;
const MANY_LINES = 20_000;
const TYPES = { added: 'new', deleted: 'deleted', modified: 'change', renamed: 'change' } as const;

/** The library lays out what is off screen by these, so `diff.css` and the phone's `session.css` must agree with them. */
const METRICS = isPhone ? { lineHeight: 28, diffHeaderHeight: 44 } : { lineHeight: 20, diffHeaderHeight: 34 };

i18n.set({
  messages: {
    unknownUnmodifiedLines: 'More lines',
    searchPlaceholder: 'Find',
    noSearchResults: 'No matches',
  },
});

const COLOURS = {
  preferredHighlighter: 'highlights',
  theme: { light: 'github-light-default', dark: 'github-dark-default' },
} as const;

// While git is still reading, and not once there is a diff to draw. If this fails, the library tries again then.
preloadHighlighter({ ...COLOURS, themes: Object.values(COLOURS.theme), langs: [] }).catch(() => {});

let parses = 0;

export function parseHunks({ path, oldPath, status }: ChangedFile, text: string): FileDiffMetadata | undefined {
  const parsed = processFile(`--- a\n+++ a\n${text}`, { isGitDiff: false, cacheKey: String(++parses) });
  // With no lines it needs only one column, as a new file does.
  return (
    parsed &&
    Object.assign(parsed, { name: path, prevName: oldPath, type: text || status === 'deleted' ? TYPES[status] : 'new' })
  );
}

/** Such a file starts folded. */
export function isHeavyFile({ isGenerated, added, removed, hunks = '' }: ChangedFile): boolean {
  return (
    Boolean(isGenerated) ||
    added + removed > MANY_LINES ||
    (hunks.length >= LONG_LINE && hunks.split('\n').some(({ length }) => length >= LONG_LINE))
  );
}

export function optionsOfEveryDiff<Note>(isSplit: boolean): CodeViewReactOptions<Note, undefined> {
  return {
    diffStyle: isSplit ? 'split' : 'unified',
    ...COLOURS,
    unsafeCSS: innerStyles,
    overflow: 'wrap',
    diffIndicators: 'classic',
    hunkSeparators: 'line-info-basic',
    expansionLineCount: 20,
    stickyHeaders: true,
    // Turning them off and on again restyles every line on screen.
    pointerEventsOnScroll: true,
    itemMetrics: METRICS,
    layout: { paddingTop: 12, paddingBottom: 120, gap: 12 },
    searchOptions: { disableShortcuts: true },
    onPostRender(element) {
      // The library gives these no name.
      for (const button of element.shadowRoot?.querySelectorAll('[data-expand-button]') ?? [])
        button.ariaLabel = 'Show more lines';
    },
  };
}
