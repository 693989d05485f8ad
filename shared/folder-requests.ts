// The requests that name a folder, and are carried out on its machine.
import { z } from 'zod';
import { accountRequests } from './accounts';
import { attemptRequests } from './attempts';
import { ownedBy, phoneActs, request } from './calls';
import { checkRequests } from './check';
import { Folder, Id, ObjectId } from './ids';
import { Landed, landingRequests } from './landing';
import { newTaskRequests } from './new-task';
import { pullRequestRequests } from './pull-request';
import { bulk, command, conversation, directory, machine, nothing, shownTo, skipped, unhurried } from './request-parts';
import { reviewerRequests } from './reviewers';
import { TaskWait, WaitView } from './task-wait';
import { togetherRequests } from './together';
import { topicRequests } from './topic';
import { Conversion, SavedWorkspace, Started, WorkspaceOffer, Worktree } from './workspace';
import { RunningWrite, Write } from './writes';

const write = directory.extend({ writeId: Id });

export const folderRequests = ownedBy(({ dir }: { dir?: string }) => ({ folder: dir }), {
  /** A worktree's set-up takes as long as it takes. Each other step has a deadline of its own. */
  'sessions.create': request(
    machine.extend({
      agent: z.string().optional(),
      account: z.string().optional(),
      args: z.array(z.string()).default([]),
      /** More arguments, written as in a shell. */
      argumentLine: z.string().default(''),
      /** The branch of a new task: a new one, one that exists, or a remote's. */
      worktree: z.string().optional(),
      base: z.string().optional(),
      prompt: z.string().optional(),
      plansFirst: z.boolean().optional(),
      /** The session in which `recto new` was run. */
      startedBy: z.string().optional(),
      ...shownTo,
    }),
    z.object({ id: Id, remarks: z.array(z.string()).optional() }),
    { ...command, ...unhurried },
  ),
  /** As `sessions.create`, for a task that waits. It has an `id` if its agent could start at once. */
  'tasks.add': request(
    directory.extend({
      agent: z.string().optional(),
      account: z.string().optional(),
      args: z.array(z.string()).default([]),
      worktree: z.string().optional(),
      base: z.string().optional(),
      prompt: z.string(),
      plansFirst: z.boolean().optional(),
      wait: TaskWait,
      startedBy: z.string().optional(),
    }),
    z.object({
      id: Id.optional(),
      branch: z.string(),
      dir: Folder,
      wait: WaitView.optional(),
      remarks: z.array(z.string()),
    }),
    { ...command, ...unhurried },
  ),
  /** Starts a waiting task, whatever it waits for. */
  'tasks.startNow': request(directory.extend(shownTo), nothing, unhurried),
  'sessions.reopen': request(machine.extend(shownTo)),
  'app.restartPtyHost': request(machine),
  'agents.refresh': request(machine),
  'agents.findVersions': request(machine, nothing, skipped),

  'workspaces.open': request(directory.extend(shownTo)),
  /** Gives nothing if the user has to agree first. */
  'workspaces.up': request(directory.extend(shownTo), Started.optional(), { ...command, ...unhurried }),
  'workspaces.folders': request(directory, z.object({ folders: z.array(z.string()), isCut: z.boolean() })),
  'workspaces.close': request(directory),
  'workspaces.move': request(directory.extend({ beforeDir: Folder.optional() })),
  'workspaces.offer': request(directory, WorkspaceOffer.optional(), skipped),
  'workspaces.decide': request(directory.extend({ digest: z.string(), isAgreed: z.boolean() })),
  'workspaces.save': request(directory.extend({ removesUnopened: z.boolean().default(false) }), SavedWorkspace),
  'workspaces.import': request(directory.extend({ isWritten: z.boolean() }), Conversion),
  /** With `isAlone`, only the worktree that `dir` is. */
  'worktrees.list': request(directory.extend({ isAlone: z.boolean().optional() }), z.array(Worktree)),
  'worktrees.remove': request(
    directory.extend({ worktree: Worktree, skipsTeardown: z.boolean().default(false), ...shownTo }),
    nothing,
    unhurried,
  ),

  ...accountRequests,
  ...newTaskRequests,
  ...landingRequests,
  ...attemptRequests,
  ...checkRequests,
  ...togetherRequests,
  ...pullRequestRequests,
  ...reviewerRequests,
  ...topicRequests,
  /** Gives the task's lead, running. If it has no session, its last conversation is resumed. */
  'tasks.open': request(directory, z.object({ id: Id }), { seconds: 120, ...phoneActs }),
  /** Gives the checkout's lead a message, and brings a task's conversation back for it if need be. */
  'tasks.tell': request(directory.extend({ text: z.string(), ...shownTo }), nothing, { seconds: 120 }),
  /** `commit` is the base's latest, as the user saw it. */
  'tasks.update': request(directory.extend({ commit: ObjectId }), Landed, unhurried),
  'tasks.archive': request(
    directory.extend({ skipsTeardown: z.boolean().default(false), ...shownTo }),
    nothing,
    unhurried,
  ),
  'tasks.bringBack': request(directory.extend({ taskId: Id, ...shownTo }), nothing, unhurried),
  /** For these two, `dir` is a repository. */
  'tasks.fetch': request(directory, nothing, unhurried),
  'tasks.keepFetching': request(directory.extend({ isWanted: z.boolean() })),
  'history.open': request(directory.extend({ ...conversation.shape, isFork: z.boolean(), ...shownTo })),

  'writes.list': request(machine, z.array(Write), bulk),
  'writes.running': request(machine, z.array(RunningWrite), bulk),
  'writes.stop': request(write),
  'writes.undo': request(write, nothing, unhurried),
  'writes.redo': request(write, nothing, unhurried),
  /** Gives the folder that holds them. */
  'writes.oldFiles': request(write, Folder),
  'writes.forget': request(write),
});
