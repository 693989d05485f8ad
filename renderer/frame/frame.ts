// Runs inside every page, before the page's own scripts.
import { watchAnswering } from './answering';
import { watchBlocked } from './blocked';
import { keepBrowserWays } from './browser-ways';
import { listen, tell } from './channel';
import { suitChartColors } from './chart-colors';
import { guardClipboard } from './clipboard-guard';
import { suitOwnColors } from './colors';
import { drawDiagrams } from './diagrams';
import { guardDocument } from './document-guard';
import { hasDiagrams, hasOwnLook, headLines, isOnPhone } from './facts';
import { watchLinks } from './links';
import { watchPathLinks } from './path-links';
import { provideStorage } from './storage';
import { makeTablesSortable } from './tables';

function reportError(message: string): void {
  tell({ type: 'error', message });
}

function watchErrors(): void {
  const address = location.href;
  window.addEventListener('error', ({ message, lineno, filename }) => {
    const line = filename?.split('#')[0] === address ? lineno - headLines : lineno;
    reportError(line > 0 ? `${message} (line ${line})` : message);
  });
  window.addEventListener('unhandledrejection', ({ reason }) => reportError(`Unhandled rejection: ${String(reason)}`));
}

/** The keyboard, and the panels that come with a draft, make the frame lower while a field is being typed in. */
function keepFieldInView(): void {
  window.addEventListener('resize', () => {
    if (document.hasFocus())
      document.querySelector(':focus:read-write')?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  });
}

async function finishPage(): Promise<void> {
  if (!hasOwnLook) {
    suitOwnColors();
    makeTablesSortable();
  }
  if (hasDiagrams) {
    await drawDiagrams(reportError);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => void drawDiagrams(() => {}));
  }
  tell({ type: 'ready' });
}

// On a phone there is no script to guard against. In a saved file there is no app to talk to, and only the drawing is wanted.
if (isOnPhone) {
  watchAnswering();
  watchLinks();
  keepFieldInView();
} else if (window.parent !== window) {
  guardClipboard();
  guardDocument();
  provideStorage();
  keepBrowserWays();
  watchBlocked();
  watchAnswering();
  watchLinks();
  watchPathLinks();
}
watchErrors();
if (!hasOwnLook) suitChartColors();
listen('ping', () => tell({ type: 'pong' }));
listen('restore', ({ scrollY }) => {
  if (scrollY) window.scrollTo({ top: scrollY, behavior: 'instant' });
  // Older Safaris lack the first.
  const scrolled = Reflect.has(window, 'onscrollend') ? 'scrollend' : 'scroll';
  window.addEventListener(scrolled, () => tell({ type: 'scroll', y: window.scrollY }));
});
window.addEventListener('load', () => void finishPage());
