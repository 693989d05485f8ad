import { appendFileSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ConversationSummary, HistoryFilter, SearchHit } from '@shared/history';
import { groupUsage, type UsageDimension, type UsageRow } from '@shared/usage';
import { onTestFinished } from 'vitest';
import type { History } from '../../electron/core/history/history';
import { openHistory } from '../../electron/core/recall/open-history';
import { Home } from '../../electron/system/home/home';
import { isWindows } from './system';

export const noTabs = async () => [];

/** History over a home of its own, for unit tests that write the agents' records one by one. */
export class HistoryRig {
  private constructor(
    readonly root: string,
    readonly home: Home,
    readonly history: History,
  ) {}

  /** No agent is on its PATH. */
  static async open(): Promise<HistoryRig> {
    const root = mkdtempSync(join(tmpdir(), 'history-'));
    const home = new Home(join(root, 'recto'));
    const PATH = isWindows ? `${process.env.SystemRoot}\\System32` : '';
    const history = await openHistory(home, { HOME: root, USERPROFILE: root, PATH });
    onTestFinished(() => history.close());
    return new HistoryRig(root, home, history);
  }

  /** Adds JSON lines to a file in the home, and gives its path. */
  append(name: string, ...records: object[]): string {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    return path;
  }

  async list(filter?: HistoryFilter): Promise<ConversationSummary[]> {
    return (await this.history.list(filter)).conversations;
  }

  /** Gives what could not be read. */
  async index(): Promise<string[]> {
    const { problems } = await this.history.list();
    return [...problems, ...[...(await this.history.index()).values()].flat()];
  }

  async search(text: string): Promise<SearchHit[]> {
    await this.index();
    return this.history.search(text);
  }

  async usage(...by: UsageDimension[]): Promise<UsageRow[]> {
    await this.index();
    return groupUsage(await this.history.usage(), by);
  }

  async tokensBy(dimension: UsageDimension): Promise<Record<string, number>> {
    return Object.fromEntries((await this.usage(dimension)).map((row) => [row[dimension], row.totalTokens]));
  }

  async tokens(): Promise<number | undefined> {
    return (await this.usage())[0]?.totalTokens;
  }

  /** Each entry as its kind and its words. */
  async said(agent: string, id: string): Promise<string[]> {
    const { entries } = await this.history.transcript({ agent, id }, { startChunk: 0 });
    return entries.map(({ kind, text, output }) => `${kind}: ${[text, output].filter(Boolean).join(' > ')}`);
  }
}
