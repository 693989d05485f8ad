import { Refusal } from '@shared/errors';
import type { PageOrigin } from '@shared/page';
import type { PageFormat, RenderedPage } from '@shared/page-format';
import { cleanTitle } from '@shared/titles';
import { endingOf } from '../../formats/formats';
import { cameOf, type PageRecord } from './conversation-files';
import type { ConversationQuota } from './conversation-quota';
import { firstScreenOf, inspectWhole } from './first-screen';
import { pageName } from './page-names';
import type { PageRecords } from './page-records';
import type { PageRenderer } from './page-renderer';

const REQUESTS_REMEMBERED = 20;

export interface NewPage {
  bytes: Buffer;
  format: PageFormat;
  title?: string;
  /** A title of last resort. */
  source?: string;
  /** A page's name, its file's name, or its number. */
  replace?: string;
  origin?: PageOrigin;
  warnings: string[];
  /** Publishing is repeated after a crash or a failed write, and this keeps it from counting twice. */
  requestId: string;
}

interface Parts {
  records: PageRecords;
  quota: ConversationQuota;
  renderer: PageRenderer;
  inQueue<T>(task: () => Promise<T>): Promise<T>;
  onPublished(name: string): void;
}

export function noSuchPage(name: string): never {
  throw new Refusal(`This conversation has no page "${name}". \`webpane list\` shows its pages.`);
}

function foundIn(
  { origin, warnings }: NewPage,
  rendered: Pick<RenderedPage, 'hasForm' | 'warnings'>,
): Pick<PageRecord, 'asks' | 'warnings'> {
  // Whether an ask is open is the agent's to say, and a form that a reply quotes is not put to the user.
  return { asks: rendered.hasForm && !origin, warnings: [...warnings, ...rendered.warnings] };
}

/** Publishes one conversation's pages. The revisions of one page keep their order; different pages never wait for each other. */
export class Publisher {
  /** For each page's number, the latest publishing under way. */
  private readonly underWay = new Map<number, Promise<string>>();
  private readonly byRequest = new Map<string, Promise<string>>();

  constructor(private readonly parts: Parts) {}

  async publish(page: NewPage): Promise<string> {
    const { records } = this.parts;
    const { requestId, replace } = page;
    const begun = records.findName((each) => cameOf(each, requestId));
    const record = records.all.get(begun ?? this.find(replace) ?? '');
    const twin = this.byRequest.get(requestId);
    if (twin) return twin;
    if (begun && record?.stamp) return this.inspectRest(begun, page);
    // The page to replace may itself still be on its way, and its name begins with its number.
    const number = record?.number ?? (replace === undefined ? records.claimNumber() : Number.parseInt(replace, 10));
    const publishing = this.renderAndStore(page, number, begun, this.underWay.get(number)).then((name) =>
      this.inspectRest(name, page),
    );
    this.underWay.set(number, publishing);
    this.byRequest.set(requestId, publishing);
    try {
      return await publishing;
    } finally {
      this.byRequest.delete(requestId);
      if (this.underWay.get(number) === publishing) this.underWay.delete(number);
      if (replace === undefined) records.releaseNumber(number);
    }
  }

  private async renderAndStore(
    page: NewPage,
    number: number,
    begun: string | undefined,
    earlier: Promise<string> | undefined,
  ): Promise<string> {
    const { records, quota, renderer, inQueue, onPublished } = this.parts;
    const { bytes, format, requestId, replace } = page;
    // An earlier revision that was not refused will be tried again, and this one must not overtake it.
    await earlier?.catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    const rendered = await renderer.render(firstScreenOf(bytes, format) ?? bytes, format);
    return inQueue(async () => {
      const replaced = replace === undefined ? undefined : (this.find(replace) ?? noSuchPage(replace));
      const old = records.all.get(replaced ?? '');
      await quota.reserve(bytes.length);
      const keptTitle = (old?.isTitleGiven ?? old?.requestId) ? old?.title : undefined;
      const givenTitle = cleanTitle(page.title) || keptTitle;
      const title = [givenTitle, rendered.title, old?.title, page.source].map(cleanTitle).find(Boolean) ?? 'Page';
      const name = replaced ?? begun ?? pageName(number, title);
      const earlierRequestIds = old?.requestId ? [...(old.earlierRequestIds ?? []), old.requestId] : undefined;
      const record = {
        file: name + endingOf(format),
        format,
        number: old?.number ?? number,
        title,
        isTitleGiven: Boolean(givenTitle),
        revision: (old?.revision ?? 0) + 1,
        changedSince: old?.unread ? old.changedSince : old?.revision,
        origin: page.origin,
        publishedAt: new Date().toISOString(),
        requestId,
        earlierRequestIds: earlierRequestIds?.slice(-REQUESTS_REMEMBERED),
        unread: true,
        ...foundIn(page, rendered),
        scriptErrors: [],
      };
      await records.store(name, record, bytes);
      onPublished(name);
      return name;
    });
  }

  /** A long page is stored and shown by its first screen. Its writer still hears of all that is in it. */
  private async inspectRest(name: string, page: NewPage): Promise<string> {
    const { bytes, format, requestId } = page;
    if (!firstScreenOf(bytes, format)) return name;
    const { records, renderer, inQueue } = this.parts;
    const whole = await inspectWhole(renderer, bytes, format);
    await inQueue(async () => {
      const record = records.all.get(name);
      if (record?.requestId === requestId) await records.save(name, { ...record, ...foundIn(page, whole) });
    });
    return name;
  }

  private find(page: string | undefined): string | undefined {
    const { records } = this.parts;
    if (page === undefined || records.isPresent(page)) return page;
    return records.findName(
      ({ file, number }, name) => (file === page || number === Number(page)) && records.isPresent(name),
    );
  }
}
