import { type BrowserWindow, screen } from 'electron';
import { z } from 'zod';
import { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';
import { batch } from '../system/scheduling';

const SAVE_DELAY_MS = 400;

const WindowBounds = z.looseObject({
  x: z.int().optional(),
  y: z.int().optional(),
  width: z.int().default(1360),
  height: z.int().default(860),
  isMaximized: z.boolean().default(false),
});
export type WindowBounds = z.infer<typeof WindowBounds>;

export function openBoundsFile(home: Home, warn: (message: string) => void): Promise<StoredFile<WindowBounds>> {
  return StoredFile.open(home.path('window.json'), { version: 1, schema: WindowBounds }, warn);
}

/** Where the window last was, unless that is on a screen that has since been unplugged. */
export function boundsFor({ x, y, width, height }: WindowBounds): {
  x?: number;
  y?: number;
  width: number;
  height: number;
} {
  const area = screen.getDisplayMatching({ x: x ?? 0, y: y ?? 0, width, height }).workArea;
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height) };
  const isOnScreen =
    x !== undefined &&
    y !== undefined &&
    x + width > area.x &&
    x < area.x + area.width &&
    y >= area.y &&
    y < area.y + area.height;
  return isOnScreen ? { x, y, ...size } : size;
}

export function rememberBounds(window: BrowserWindow, file: StoredFile<WindowBounds>): void {
  const saveSoon = batch(() => void file.saveOrWarn(), SAVE_DELAY_MS);
  const note = (): void => {
    if (window.isFullScreen() || window.isMinimized()) return;
    file.value = { ...window.getNormalBounds(), isMaximized: window.isMaximized() };
    saveSoon();
  };
  if (file.value.isMaximized) window.maximize();
  window.on('resize', note).on('move', note).on('maximize', note).on('unmaximize', note);
}
