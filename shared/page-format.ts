import { z } from 'zod';

export const PageFormat = z.enum(['html', 'markdown', 'diff', 'text', 'svg', 'png', 'jpeg', 'gif', 'webp']);
export type PageFormat = z.infer<typeof PageFormat>;

/** A page as HTML, and what was found in it. */
export const RenderedPage = z.object({
  /** A document or a fragment, to come after our head. */
  html: z.string(),
  title: z.string().optional(),
  hasForm: z.boolean(),
  /** If we miss one, it does not run: a page without scripts is served with a policy that admits only ours. */
  hasScripts: z.boolean(),
  hasDiagram: z.boolean(),
  warnings: z.array(z.string()),
});
export type RenderedPage = z.infer<typeof RenderedPage>;
