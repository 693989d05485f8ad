import type { CodeViewHandle } from '@pierre/diffs/react';
import { messageOf } from '@shared/errors';
import { splitPlace } from '@shared/places';
import { QUOTED_LINES, quoteOf } from '@shared/review';
import { runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { openFile } from '../base/file-links';
import { changeSpot, type SpotInFiles, spotIn } from '../base/spot-in-files';
import type { CardReader, ReviewController } from '../changes/review-controller';
import { positionsOf } from '../changes/review-state';
import { OpenFile, type ShownFile } from './open-file';

/** The ids of the comments at one line. */
export type AtLine = { ids: string[] };
type Lines = NonNullable<SpotInFiles['selected']>;

/** A line that a key goes to stays this many pixels from the viewer's edge. */
const MARGIN = 80;

/** Where the user is in the open file, and what they do there. */
export class FileReader implements CardReader {
  readonly openFile: OpenFile;
  /** Null while no lines are drawn. */
  view: CodeViewHandle<AtLine, undefined> | null = null;
  /** What shows the file, as lines or otherwise. */
  element: HTMLElement | null = null;
  /** What is around `element`. It holds the keyboard while a file is on its way. */
  frame: HTMLElement | null = null;
  /** Opens the next or previous result of the search. The list of results sets it. */
  stepMatch: (step: -1 | 1) => void = () => {};
  /** Find was asked for before the lines were drawn. */
  wantsFind = false;
  private lastVisited: string | undefined;
  private split: { file?: ShownFile; lines: string[] } = { lines: [] };

  constructor(readonly controller: ReviewController) {
    this.openFile = new OpenFile(controller);
  }

  get file(): ShownFile | undefined {
    return this.openFile.store.getState().file;
  }

  get spot(): SpotInFiles {
    return spotIn(this.controller.checkout);
  }

  /** With their line ends. None for a file that is not text. */
  get lines(): string[] {
    const { file } = this;
    if (file !== this.split.file)
      this.split = {
        file,
        lines: file && 'text' in file.content ? (file.content.text.match(/[^\n]*\n|[^\n]+/g) ?? []) : [],
      };
    return this.split.lines;
  }

  /** Within the file, which may be shorter than the line that was asked for. */
  get selected(): Lines | undefined {
    const { selected, path } = this.spot;
    if (!selected || path !== this.file?.path || this.lines.length === 0) return undefined;
    return { start: this.within(selected.start), end: this.within(selected.end) };
  }

  /** The open file's comments, from the top down, each with its line. Line 0 is the whole file. */
  get comments(): [id: string, line: number][] {
    const { placed, justMade } = this.openFile.store.getState();
    return positionsOf(this.controller.state)
      .flatMap(([id]): [string, number][] => {
        const line = justMade[id] ?? placed?.lines[id];
        return line === undefined ? [] : [[id, Math.min(line, this.lines.length)]];
      })
      .sort(([, a], [, b]) => a - b);
  }

  change(change: Partial<SpotInFiles>): void {
    changeSpot(this.controller.checkout, change);
  }

  /** Call with what shows the file once it is drawn, and with null when it goes. */
  readonly attach = (element: HTMLElement | null): void => {
    this.element = element;
    if (document.activeElement === this.frame) this.focus();
  };

  focus(): void {
    (this.element ?? this.frame)?.focus({ preventScroll: true });
  }

  finishComment(): void {
    this.focus();
  }

  /** Scrolls to where the user was, or else to the line that they were sent to. */
  restorePlace(): void {
    const { top } = this.spot;
    if (top) this.scrollTo(top.line, 'start', top.offset);
    else if (this.selected) this.scrollTo(this.selected.end, 'center');
  }

  notePlace(): void {
    const view = this.view?.getInstance();
    const { path, jumpCount } = this.spot;
    if (!view || path !== this.file?.path || jumpCount !== this.openFile.store.getState().jumpCount) return;
    const anchor = view.getScrollAnchor(view.getScrollTop());
    if (anchor?.type === 'line') this.change({ top: { line: anchor.lineNumber, offset: anchor.viewportOffset } });
    else if (view.getScrollTop() < MARGIN) this.change({ top: { line: 1, offset: MARGIN } });
  }

  step(step: -1 | 1, extendsSelection = false): void {
    const { selected } = this;
    if (!this.view) {
      this.element?.scrollBy({ top: step * MARGIN });
      return;
    }
    const end = this.within(selected ? selected.end + step : (this.spot.top?.line ?? 1));
    this.change({ selected: { start: extendsSelection && selected ? selected.start : end, end } });
    this.scrollTo(end, 'nearest', MARGIN);
  }

  stepComment(step: -1 | 1): void {
    const ids = this.comments.map(([id]) => id);
    const from = ids.indexOf(this.lastVisited ?? '');
    this.lastVisited = ids.at(from < 0 ? Math.min(step, 0) : (from + step) % ids.length);
    if (!this.lastVisited) return;
    this.goToComment(this.lastVisited);
    this.controller.set({ visited: this.lastVisited });
  }

  goToComment(id: string): void {
    const line = new Map(this.comments).get(id);
    if (line !== undefined) this.showLine(line);
  }

  find(): void {
    this.wantsFind = !this.view && this.lines.length > 0;
    if (this.wantsFind) this.change({ showsSource: true });
    this.view?.openSearch({ mode: 'find' });
  }

  toggleSource(): void {
    this.change({ showsSource: !this.spot.showsSource });
  }

  commentHere(): void {
    this.comment(this.view ? this.selected : undefined);
  }

  /** With no lines, on the whole file. */
  comment(lines?: Lines): void {
    const { file, controller } = this;
    // The file on show may be about to give way to one that is still being read.
    if (!file || file.path !== this.spot.path) return;
    const [line, endLine] = lines ? [Math.min(lines.start, lines.end), Math.max(lines.start, lines.end)] : [];
    const quoted = line && endLine ? this.lines.slice(line - 1, Math.min(endLine, line - 1 + QUOTED_LINES)) : [];
    const snapshot = this.openFile.store.getState().placed?.tree ?? controller.state.changes?.tree;
    const anchor = {
      file: file.path,
      line,
      endLine,
      side: lines && ('new' as const),
      quote: quoteOf(quoted),
      snapshot,
    };
    const id = controller.addComment({ on: 'changes', ...anchor });
    this.openFile.store.setState(({ justMade }) => ({ justMade: { ...justMade, [id]: endLine ?? 0 } }));
    // The box opens at once, though the snapshot of a file that has only just been opened may still be under way.
    this.openFile.treeOf(file).then(
      (tree) => tree === snapshot || controller.changeComment(id, { snapshot: tree }),
      (error: unknown) => controller.set({ refusal: messageOf(error) }),
    );
    if (lines) this.change({ selected: lines });
    else this.showLine(0);
  }

  /** At the selected line, or else at the first in sight. */
  openInEditor(): void {
    const { path, top } = this.spot;
    const { id, checkout } = this.controller;
    const line = this.selected?.start ?? top?.line;
    if (path) openFile(id, { path: `${splitPlace(checkout).path}/${path}`, line }, true);
  }

  askWhy(): void {
    const { file, selected, controller } = this;
    if (!file || !selected) return;
    const line = { id: controller.id, path: file.path, line: selected.end };
    this.openFile.treeOf(file).then((tree) => runCommand('why', { ...line, tree }), showFailure);
  }

  /** Line 0 is the top, where the comments on the whole file are. */
  private showLine(line: number): void {
    const selected = line > 0 ? { start: line, end: line } : undefined;
    this.change({ selected, top: undefined, showsSource: true });
    if (line > 0) this.scrollTo(line, 'center');
    else this.view?.scrollTo({ type: 'position', position: 0 });
  }

  private within(line: number): number {
    return Math.max(1, Math.min(line, this.lines.length));
  }

  private scrollTo(line: number, align: 'start' | 'center' | 'nearest', offset = 0): void {
    const id = this.file?.path ?? '';
    this.view?.scrollTo({ type: 'line', id, lineNumber: this.within(line), align, offset });
  }
}
