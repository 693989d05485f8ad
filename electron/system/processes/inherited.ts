import { closeSync, fstatSync, readdirSync } from 'node:fs';

const LAST_STANDARD_STREAM = 2;

/**
 * On Linux a child of the app inherits Chromium's sockets and shared memory. While it holds a socket, Chromium
 * cannot see the process at its other end die, and the window freezes waiting. Call this before opening anything.
 */
export function releaseChromiumDescriptors(): void {
  if (process.platform !== 'linux') return;
  for (const descriptor of readdirSync('/proc/self/fd').map(Number)) {
    if (descriptor <= LAST_STANDARD_STREAM) continue;
    try {
      const opened = fstatSync(descriptor);
      const isSharedMemory = opened.isFile() && opened.nlink === 0;
      if (opened.isSocket() || isSharedMemory) closeSync(descriptor);
    } catch {
      // That descriptor was the listing's own, and is closed already.
    }
  }
}
