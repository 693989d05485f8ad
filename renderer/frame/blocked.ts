import { tell } from './channel';

const NOT_A_FILE = /^\s*(https?:|data:|blob:|\/\/|$)/i;

/** Tells the pane of each thing that the page asked for and did not get. */
export function watchBlocked(): void {
  window.addEventListener(
    'securitypolicyviolation',
    ({ blockedURI }) => blockedURI.includes('//') && tell({ type: 'blocked', url: blockedURI }),
    true,
  );
  // A violation names only an address on the network. That of a file is read from the element that failed.
  window.addEventListener(
    'error',
    ({ target }) => {
      const url = target instanceof Element && (target.getAttribute('src') ?? target.getAttribute('href'));
      if (url && !NOT_A_FILE.test(url)) tell({ type: 'blocked', url });
    },
    true,
  );
}
