// An agent's screen as text, and the few keys with which a viewer that has no terminal answers a dialog there.
import { z } from 'zod';

export const ScreenKey = z.enum(['escape', 'tab', 'space', 'enter', 'left', 'up', 'down', 'right']);
export type ScreenKey = z.infer<typeof ScreenKey>;

export const ShownScreen = z.object({
  /** Stands for all that matters on the screen. A key names it, and does nothing if that has changed. */
  digest: z.string(),
  /** Absent if the viewer has them already. */
  lines: z.array(z.string()).optional(),
  /** Those that may be pressed now. */
  keys: z.array(ScreenKey),
});
export type ShownScreen = z.infer<typeof ShownScreen>;
