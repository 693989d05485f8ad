import { Followed, PageAnchor } from '@shared/page';
import { PageFormat, RenderedPage } from '@shared/page-format';
import { z } from 'zod';

/** Two rendered revisions of a page. */
const revisions = z.object({ earlier: z.string(), later: z.string() });

export const renderCalls = {
  render: { input: z.object({ bytes: z.instanceof(Uint8Array), format: PageFormat }), output: RenderedPage },
  markChanges: { input: revisions, output: z.object({ html: z.string(), changes: z.int() }) },
  followComments: { input: revisions.extend({ comments: z.array(PageAnchor) }), output: z.array(Followed.nullable()) },
  excerptLog: { input: z.object({ log: z.string(), maxBytes: z.int() }), output: z.string() },
};
