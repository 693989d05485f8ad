// Starting a task.
import { z } from 'zod';
import { AS_LONG_AS_IT_TAKES, request } from './calls';
import { Folder } from './ids';
import { shownTo } from './request-parts';

const directory = z.object({ dir: Folder });

export const newTaskRequests = {
  /** Gives false if the user did not agree to the set-up. */
  'newTask.start': request(
    directory.extend({
      agents: z.array(z.string()).min(1),
      prompt: z.string(),
      branch: z.string().optional(),
      ...shownTo,
    }),
    z.boolean(),
    { seconds: AS_LONG_AS_IT_TAKES },
  ),
  'newTask.skipSetUp': request(directory.extend(shownTo)),
};
