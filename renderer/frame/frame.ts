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
import { watchLinks } from './links';
import { watchPathLinks } from './path-links';
import { provideStorage } from './storage';
import { makeTablesSortable } from './tables';

/** What `headOf` says of the page. */
const { lines, ownLook, diagrams } = document.currentScript?.dataset ?? {};

function reportError(message: string): void {
  tell({ type: 'error', message });
}

function watchErrors(): void {
  const address = location.href;
  window.addEventListener('error', ({ message, lineno, filename }) => {
    const line = filename?.split('#')[0] === address ? lineno - Number(lines) : lineno;
    reportError(line > 0 ? `${message} (line ${line})` : message);
  });
  window.addEventListener('unhandledrejection', ({ reason }) => reportError(`Unhandled rejection: ${String(reason)}`));
}

async function finishPage(): Promise<void> {
  if (ownLook === undefined) {
    suitOwnColors();
    makeTablesSortable();
  }
  if (diagrams !== undefined) {
    await drawDiagrams(reportError);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => void drawDiagrams(() => {}));
  }
  tell({ type: 'ready' });
}

// In a page saved as a file there is no app to talk to, and only the drawing is wanted.
if (window.parent !== window) {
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
if (ownLook === undefined) suitChartColors();
listen('ping', () => tell({ type: 'pong' }));
listen('restore', ({ scrollY }) => {
  if (scrollY) window.scrollTo({ top: scrollY, behavior: 'instant' });
  window.addEventListener('scrollend', () => tell({ type: 'scroll', y: window.scrollY }));
});
window.addEventListener('load', () => void finishPage());
