// What the New task dialog shows before a task is started, and the set-up that the user agrees to there.
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import type { NewTaskOptions, Outlook, SetUp, SetUpOffer } from '@shared/new-task';
import { listBranches } from '../../git/base';
import { branchOf, type Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { pathOf } from '../../git/names';
import { guessCommand, INCLUDE_FILE, ignoredEnvFiles, mainCheckoutOf } from '../../git/set-up-guess';
import type { Snapshots } from '../../git/snapshots';
import { exists, resolveFolder } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { Repositories } from './repositories';
import type { StartFetches } from './start-fetches';
import { type Asked, findStartingPoint, withBase } from './starting-point';
import type { TaskCommands } from './task-commands';
import type { TaskRecords } from './task-records';

export interface OfferParts {
  records: TaskRecords;
  repositories: Repositories;
  commands: TaskCommands;
  snapshots: Pick<Snapshots, 'open'>;
  writer: Writer;
}

export class NewTaskOffers {
  constructor(
    private readonly parts: OfferParts,
    private readonly fetches: StartFetches,
  ) {}

  async options(given: string): Promise<Omit<NewTaskOptions, 'agents'>> {
    const dir = await this.outsideTasks(await resolveFolder(given));
    const checkout = await this.open(dir);
    const [branches, own] = await Promise.all([listBranches(checkout), branchOf(checkout)]);
    const { base, agents = [], models = {}, plansFirst = false } = this.parts.repositories.of(repositoryOf(checkout));
    return {
      dir,
      base: base && branches.includes(base) ? base : own,
      branches,
      lastAgents: agents,
      models,
      plansFirst,
    };
  }

  async fetch(dir: string, asked: Asked): Promise<void> {
    const checkout = await this.parts.writer.open(await resolveFolder(dir));
    await this.fetches.fetchAhead(checkout, await withBase(checkout, asked));
  }

  async outlook(dir: string, given: Asked, agents: string[]): Promise<Outlook> {
    const checkout = await this.open(dir);
    const asked = await withBase(checkout, given);
    const { from, remarks, localBase } = await findStartingPoint(checkout, this.parts.records, asked, agents);
    return { from, remarks: [...this.fetches.remarksAhead(checkout, asked), ...remarks], localBase };
  }

  /** From the commit and not from the folder, whose uncommitted files the task will not have. */
  async files(dir: string, given: Asked): Promise<string[]> {
    const checkout = await this.open(dir);
    const { commit } = await findStartingPoint(checkout, this.parts.records, await withBase(checkout, given), []);
    const inFolder = checkout.look.in(await resolveFolder(dir));
    return (await inFolder.fields(['ls-tree', '-r', '--name-only', '-z', commit])).map(pathOf);
  }

  async setUpOffer(dir: string): Promise<SetUpOffer> {
    const { commands, repositories } = this.parts;
    const checkout = await this.open(dir);
    const main = await mainCheckoutOf(checkout);
    const hasOwnCommand = Boolean(await commands.planWith('setup', await resolveFolder(dir)));
    const hasIncludeFile = await exists(join(main.root, INCLUDE_FILE));
    const guess = {
      command: hasOwnCommand ? undefined : await guessCommand(checkout),
      copies: hasIncludeFile ? [] : await ignoredEnvFiles(main),
    };
    return { guess, agreed: repositories.of(repositoryOf(checkout)).setUp, hasOwnCommand, hasIncludeFile };
  }

  async agreeToSetUp(dir: string, { command, copies }: SetUp): Promise<void> {
    const { guess, agreed } = await this.setUpOffer(dir);
    const unknown = copies.find((path) => !guess.copies.includes(path) && !agreed?.copies.includes(path));
    if (unknown) throw new Refusal(`${unknown} is not one of the ignored files that were offered.`);
    const setUp = { command: command?.trim() || undefined, copies };
    await this.parts.repositories.change(repositoryOf(await this.open(dir)), { setUp });
  }

  private async open(dir: string): Promise<Checkout> {
    return this.parts.snapshots.open(await resolveFolder(dir));
  }

  /** A new task is a sibling of the one that the user is looking at, and not a part of it. */
  async outsideTasks(dir: string): Promise<string> {
    const { records } = this.parts;
    const task = records.at(dir);
    if (!task) return dir;
    return !records.at(task.origin) && (await exists(task.origin)) ? task.origin : task.repository;
  }
}
