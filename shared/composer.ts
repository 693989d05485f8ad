import { z } from 'zod';

export const Attachment = z.object({ path: z.string(), name: z.string() });
export type Attachment = z.infer<typeof Attachment>;

export const ComposerDraft = z.object({
  text: z.string(),
  /** Attached text files too. */
  images: z.array(Attachment),
  /** Sent messages that were recalled and edited while `text` held a draft. */
  rewrites: z.array(z.string()).optional(),
});
export type ComposerDraft = z.infer<typeof ComposerDraft>;
