import { tell } from './channel';

/** Tells the pane of each thing that the page asked for and its policy refused. */
export function watchBlocked(): void {
  const ownFolder = new URL('/', location.href).href;
  window.addEventListener(
    'securitypolicyviolation',
    // What has no address, such as an inline script, is named by a word.
    ({ blockedURI }) => blockedURI.includes('/') && tell({ type: 'blocked', url: blockedURI.replace(ownFolder, '') }),
    true,
  );
}
