import { PageFormat, RenderedPage } from '@shared/page-format';
import { z } from 'zod';

export const renderCalls = {
  render: { input: z.object({ bytes: z.instanceof(Uint8Array), format: PageFormat }), output: RenderedPage },
};
