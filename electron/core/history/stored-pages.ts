import type { Answer, ConversationRef, PageOrigin } from '@shared/page';
import type { PageFormat } from '@shared/page-format';

export type PageContent = Pick<StoredPage, 'format' | 'bytes'>;

export interface StoredPage {
  name: string;
  title: string;
  revision: number;
  at: number;
  origin?: PageOrigin;
  format: PageFormat;
  bytes: Buffer;
  /** The revisions before this one that are kept, the first first. Older records do not have their times. */
  earlier: { revision: number; at?: number; read(): Promise<PageContent> }[];
}

/** What History needs of one conversation's pages and answers. It works with or without the app running. */
export interface StoredPages {
  /** The folder that holds all of them, which is archived and deleted with the conversation. */
  folder: string;
  count(): number;
  /** Changes whenever a page or an answer does, so that they are indexed again. Undefined if there is no folder. */
  stamp(): string | undefined;
  /** A page that cannot be read is reported and left out. */
  read(report: (problem: string) => void): AsyncIterable<StoredPage>;
  answers(): Promise<Answer[]>;
  /** One of an answer's images. */
  image(path: string): Promise<Buffer>;
}

export type PagesOf = (conversation: ConversationRef) => StoredPages;
