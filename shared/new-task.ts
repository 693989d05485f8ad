// Starting a task.
import { z } from 'zod';
import { AS_LONG_AS_IT_TAKES, phoneActs, phoneReads, request } from './calls';
import { Attachment } from './composer';
import { Folder, Id } from './ids';
import { bulk, bytes, directory, nothing, shownTo } from './request-parts';
import { TaskWait } from './task-wait';
import { Fork } from './topic';

/** A command to run in each new worktree, and the ignored files to copy there first. */
export const SetUp = z.object({ command: z.string().optional(), copies: z.array(z.string()) });
export type SetUp = z.infer<typeof SetUp>;

export const SetUpOffer = z.object({
  /** From the lock files and the ignored `.env*` files. It leaves out what the repository's own files settle. */
  guess: SetUp,
  /** What the user has answered. Absent until they have. */
  agreed: SetUp.optional(),
  /** The workspace file has a `worktree.setup`, which runs in place of any other command. */
  hasOwnCommand: z.boolean(),
  hasIncludeFile: z.boolean(),
});
export type SetUpOffer = z.infer<typeof SetUpOffer>;

/** What New task offers in a folder, filled in as the repository's last task was started. */
export const NewTaskOptions = z.object({
  /** Where the task starts from: the folder that was asked about, unless that is inside a task. */
  dir: Folder,
  /** Absent on a detached HEAD. */
  base: z.string().optional(),
  /** The local ones, then the remotes'. */
  branches: z.array(z.string()),
  /** The installed ones that take a prompt. */
  agents: z.array(z.object({ id: Id, name: z.string(), whyNoPlan: z.string().optional() })),
  lastAgents: z.array(z.string()),
  models: z.record(z.string(), z.string()),
  plansFirst: z.boolean(),
});
export type NewTaskOptions = z.infer<typeof NewTaskOptions>;

/** Where a task would start, as it can be told before it does. */
export const Outlook = z.object({
  /** As in "origin/main". */
  from: z.string(),
  remarks: z.array(z.string()),
  /** The local base, if the task could start from it to have the commits that it leaves out. */
  localBase: z.string().optional(),
});
export type Outlook = z.infer<typeof Outlook>;

export const TaskStart = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('started'),
    branches: z.array(z.string()),
    remarks: z.array(z.string()),
    isWaiting: z.boolean().optional(),
  }),
  /** The user did not agree to the workspace file's set-up. */
  z.object({ outcome: z.literal('declined') }),
  /** It would start with `skipsFetch`. */
  z.object({ outcome: z.literal('not-fetched'), problem: z.string() }),
]);
export type TaskStart = z.infer<typeof TaskStart>;

const startingPoint = directory.extend({
  /** By default the folder's branch. */
  base: z.string().optional(),
  /** The task starts from the local base, however that stands to the remote's. */
  prefersLocal: z.boolean().optional(),
  /** A new one, one that exists, or a remote's. By default it is named after the prompt. */
  branch: z.string().optional(),
  /** A new branch starts at this, in place of the base. */
  fork: Fork.optional(),
});

export const newTaskRequests = {
  'newTask.options': request(directory, NewTaskOptions, { ...bulk, ...phoneReads }),
  /** Fetches ahead of a start, and asks for no password. A failure is left for the outlook or the start to tell of. */
  'newTask.fetch': request(startingPoint, nothing, { seconds: AS_LONG_AS_IT_TAKES }),
  'newTask.outlook': request(startingPoint.extend({ agents: z.array(z.string()) }), Outlook, phoneReads),
  /** The files that the task would start with, from `dir` down. */
  'newTask.files': request(startingPoint, z.array(z.string()), bulk),
  'newTask.store': request(directory.extend({ name: z.string(), bytes, isImage: z.boolean() }), Attachment, {
    ...bulk,
    ...phoneActs,
  }),
  'newTask.setUpOffer': request(directory, SetUpOffer),
  'newTask.agreeToSetUp': request(directory.extend({ setUp: SetUp })),
  'newTask.start': request(
    startingPoint.extend({
      /** Several are attempts at the same prompt. */
      agents: z.array(z.string()).min(1),
      /** By agent. */
      models: z.record(z.string(), z.string()).default({}),
      /** By agent. Without one, that which the workspace remembers. */
      accounts: z.record(z.string(), z.string()).default({}),
      plansFirst: z.boolean().default(false),
      wait: TaskWait.optional(),
      prompt: z.string(),
      /** The one that its pull request is to close. */
      issue: z.int().optional(),
      /** As `newTask.store` gave them. */
      images: z.array(Attachment).default([]),
      /** The window's setting, since a host has settings of its own. */
      branchPrefix: z.string().optional(),
      skipsFetch: z.boolean().optional(),
      /** The tab opens behind. */
      staysBehind: z.boolean().optional(),
      /** A set-up that needs the user's agreement then stops it. */
      isFromPhone: z.boolean().optional(),
      ...shownTo,
    }),
    TaskStart,
    { seconds: AS_LONG_AS_IT_TAKES, ...phoneActs },
  ),
  'newTask.skipSetUp': request(directory.extend(shownTo)),
};
