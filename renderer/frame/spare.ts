import { listen } from './channel';
import { trustedTypes } from './trusted-types';

/** In the spare frame: becomes the page that the window hands over. Its head runs our script again, guards and all. */
export function awaitPage(): void {
  window.addEventListener('DOMContentLoaded', () => {
    // Laying the sample out is what loads the code and fonts. It is never to be seen.
    document.body.getBoundingClientRect();
    document.body.replaceChildren();
  });
  listen('write', ({ html }) => {
    const policy = trustedTypes?.createPolicy('page', { createHTML: (text) => text });
    document.open();
    document.write(policy?.createHTML(html) ?? html);
    document.close();
  });
}
