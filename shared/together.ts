// One check of a repository's base with all of its finished tasks merged in.
import { z } from 'zod';
import { Id } from './ids';

export const TogetherView = z.object({ id: Id });
export type TogetherView = z.infer<typeof TogetherView>;

export const togetherRequests = {};
