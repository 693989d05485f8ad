// Runs inside every page, before the page's own scripts.
import { listen, tell } from './channel';
import { watchForms } from './forms';
import { watchLinks } from './links';

watchForms();
watchLinks();
listen('restore', ({ scrollY }) => {
  if (scrollY) window.scrollTo({ top: scrollY, behavior: 'instant' });
  window.addEventListener('scrollend', () => tell({ type: 'scroll', y: window.scrollY }));
});
window.addEventListener('load', () => tell({ type: 'ready' }));
