// Runs inside every page, before the page's own scripts.
import { watchAnswering } from './answering';
import { listen, tell } from './channel';
import { guardClipboard } from './clipboard-guard';
import { suitOwnColors } from './colors';
import { drawDiagrams } from './diagrams';
import { guardDocument } from './document-guard';
import { watchLinks } from './links';

function reportError(message: string): void {
  tell({ type: 'error', message });
}

function watchErrors(): void {
  const headLines = Number(document.currentScript?.dataset.lines);
  window.addEventListener('error', ({ message, lineno, filename }) => {
    const line = filename === location.href ? lineno - headLines : lineno;
    reportError(line > 0 ? `${message} (line ${line})` : message);
  });
  window.addEventListener('unhandledrejection', ({ reason }) => reportError(`Unhandled rejection: ${String(reason)}`));
}

// In a page saved as a file there is no app to talk to, and only the drawing is wanted.
if (window.parent !== window) {
  guardClipboard();
  guardDocument();
  watchAnswering();
  watchLinks();
}
watchErrors();
listen('ping', () => tell({ type: 'pong' }));
listen('restore', ({ scrollY }) => {
  if (scrollY) window.scrollTo({ top: scrollY, behavior: 'instant' });
  window.addEventListener('scrollend', () => tell({ type: 'scroll', y: window.scrollY }));
});
window.addEventListener('load', () => {
  suitOwnColors();
  void drawDiagrams(reportError).then(() => {
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => void drawDiagrams(() => {}));
    tell({ type: 'ready' });
  });
});
