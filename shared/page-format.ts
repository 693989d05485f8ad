import { z } from 'zod';

export const PageFormat = z.enum([
  'html',
  'markdown',
  'diff',
  'text',
  'csv',
  'tsv',
  'svg',
  'png',
  'jpeg',
  'gif',
  'webp',
]);
export type PageFormat = z.infer<typeof PageFormat>;

/** A page as HTML, and what was found in it. */
export const RenderedPage = z.object({
  /** A document or a fragment, to come after our head. */
  html: z.string(),
  title: z.string().optional(),
  hasForm: z.boolean(),
  /** If we miss one, it does not run: a page without scripts is served with a policy that admits only ours. */
  hasScripts: z.boolean(),
  /** The page has Mermaid blocks that are ours to draw. */
  hasDiagram: z.boolean(),
  /** The page is shown as a browser would show it, with none of the pane's styles. */
  hasOwnLook: z.boolean().optional(),
  warnings: z.array(z.string()),
});
export type RenderedPage = z.infer<typeof RenderedPage>;
