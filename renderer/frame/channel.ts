import type { FromFrame, ToFrame } from '@shared/frame-messages';

// Taken before the page's own scripts run, which may declare a `parent` of their own.
const app = window.parent;

export function tell(message: FromFrame): void {
  // The window can then tell a real click from a script's.
  app.postMessage(message, { targetOrigin: '*', includeUserActivation: true } as WindowPostMessageOptions);
}

export function listen<Type extends ToFrame['type']>(
  type: Type,
  handle: (message: Extract<ToFrame, { type: Type }>) => void,
): void {
  window.addEventListener('message', ({ source, data }) => {
    if (source === app && data?.type === type) handle(data);
  });
}
