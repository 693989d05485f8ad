import type {
  CodeViewScrollTarget,
  FileDiffLoadedFiles,
  FileDiffMetadata,
  SelectedLineRange,
  SelectionSide,
} from '@pierre/diffs';
import type { CodeViewHandle } from '@pierre/diffs/react';
import { viewedKey } from '@shared/review';
import { isPhone, request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { openFile } from '../base/file-links';
import { lastSegment } from '../ui/format';
import { type AtLine, type DiffItem, DiffItems } from './diff-items';
import { anchorOf, hunkAt, indexOfRow, type Row, rowsOf } from './diff-rows';
import type { ReviewController } from './review-controller';
import { isViewed, positionsOf } from './review-state';
import { goToTopLine, topLineIn } from './top-line';

const CONTEXT_LINES = 20;
const NOTE_TOP_MS = 200;
const SCROLLING_KEYS = [' ', 'PageDown', 'PageUp', 'Home', 'End'];

/** A review that is come back to has its files parsed already. */
const builders = new WeakMap<ReviewController, DiffItems>();

/** Where the user is in the diff, and what they do there. */
export class DiffReader {
  view: CodeViewHandle<AtLine, undefined> | null = null;
  element: HTMLElement | null = null;
  /** The view is scrolling to where a key or a click sent it, and not by the user's own hand. */
  private isSteered = false;
  private topTimer: number | undefined;
  private hasAllFiles = false;
  /** Where the user has asked to go before the list had all of its files. */
  private awaited: CodeViewScrollTarget | undefined;
  private readonly builder: DiffItems;
  private built: { inputs: unknown[]; items: DiffItem[] } = { inputs: [], items: [] };

  constructor(readonly controller: ReviewController) {
    this.builder = builders.get(controller) ?? new DiffItems();
    builders.set(controller, this.builder);
  }

  /** The same list for as long as nothing in it has changed. */
  get items(): DiffItem[] {
    const { state } = this.controller;
    const ids = [...state.draft.comments.map(({ id }) => id), ...Object.keys(state.replies)].join();
    const inputs = [state.diff, state.changes, state.folds, state.onForge, state.unfolded, ids];
    if (inputs.every((input, at) => input === this.built.inputs[at])) return this.built.items;
    const [items, old] = [this.builder.of(state), this.built.items];
    this.built = {
      inputs,
      items: items.length === old.length && items.every((item, at) => item === old[at]) ? old : items,
    };
    return this.built.items;
  }

  get current(): DiffItem | undefined {
    return this.itemAt(this.controller.state.current) ?? this.items[0];
  }

  /** The lines that are selected in the current file. */
  get range(): SelectedLineRange | undefined {
    const { selection } = this.controller.state;
    return selection?.id === this.current?.id ? selection?.range : undefined;
  }

  itemAt(path: string | undefined): DiffItem | undefined {
    return this.items.find(({ id }) => id === path);
  }

  attach(element: HTMLElement | null): void {
    this.element = element;
    const release = (event: Event): void => {
      // A space in a comment scrolls nothing.
      if (event instanceof KeyboardEvent && event.target instanceof HTMLTextAreaElement) return;
      if (!(event instanceof KeyboardEvent) || SCROLLING_KEYS.includes(event.key)) this.isSteered = false;
    };
    for (const type of ['wheel', 'pointerdown', 'keydown']) element?.addEventListener(type, release, { passive: true });
  }

  focus(): void {
    this.element?.focus({ preventScroll: true });
  }

  /** A selection holds the line's buttons in place. That is the keyboard's place, but the pointer should get them back. */
  finishComment(): void {
    if (!this.isSteered) this.controller.set({ selection: null });
    this.focus();
  }

  /** For more context than the hunks have. */
  async loadWhole({ name }: FileDiffMetadata): Promise<FileDiffLoadedFiles> {
    const { id, state } = this.controller;
    const { before, after } = this.itemAt(name)?.file ?? {};
    const [oldFile, newFile] = await Promise.all(
      [before, after].map(async (version) => {
        const contents = await request(
          'review.text',
          version ? { id, blob: version.id } : { id, blob: state.diff?.to ?? '', path: name },
        );
        return { name, contents };
      }),
    );
    if (!oldFile || !newFile) throw new Error(`${name} could not be read.`);
    return { oldFile, newFile };
  }

  /** The file at the top is the one being read, unless the user's own place is still on screen. */
  noteScroll(scrollTop: number): void {
    this.controller.scrolledAt = performance.now();
    if (this.hasAllFiles) this.topTimer ??= window.setTimeout(() => this.noteTop(), NOTE_TOP_MS);
    if (this.isSteered) return;
    const view = this.view?.getInstance();
    const topOf = (index: number): number =>
      view?.getTopForItem(this.items[index]?.id ?? '') ?? Number.POSITIVE_INFINITY;
    const { current, selection } = this.controller.state;
    const at = this.items.findIndex(({ id }) => id === current);
    if (at >= 0 && topOf(at + 1) > scrollTop + 40 && topOf(at) < scrollTop + (this.element?.clientHeight ?? 0)) return;
    const top = this.items.findLast((_, index) => topOf(index) <= scrollTop + 40);
    if (top && top.id !== current)
      this.controller.set({ current: top.id, selection: selection?.id === top.id ? selection : null });
  }

  /** Call before the list goes, too. */
  noteTop(): void {
    clearTimeout(this.topTimer);
    if (this.topTimer && this.view && this.element) this.controller.noteTop(topLineIn(this.view, this.element));
    this.topTimer = undefined;
  }

  /** Call once the list is drawn, and again once it has all of its files. */
  returnToTop(isWhole: boolean): void {
    const { top } = this.controller;
    const { awaited, view } = this;
    this.hasAllFiles = isWhole;
    this.isSteered = (top ?? awaited) !== undefined;
    if (isWhole) this.awaited = undefined;
    if (isWhole && awaited) this.steer(awaited);
    else if (top && view && this.itemAt(top.path)) goToTopLine(view, top);
    else view?.scrollTo({ type: 'position', position: 0, behavior: 'instant' });
  }

  goToFile(item: DiffItem | undefined): void {
    if (!item) return;
    this.controller.set({ current: item.id, selection: null });
    this.steer({ type: 'item', id: item.id, align: 'start' });
  }

  /** Goes to a file and unfolds it, among all the changes if the scope on show lacks it. */
  async showFile(path: string): Promise<void> {
    const { controller } = this;
    // A comment that is being written is finished as it stands, or the next keys would still be its words.
    controller.tidyComments();
    if (this.itemAt(path)?.isExcerpt !== false) await controller.showScope({ since: 'base' });
    const item = this.itemAt(path);
    if (item) controller.fold(item.file, false);
    this.goToFile(item);
    this.focus();
  }

  stepFile(step: -1 | 1): void {
    this.goToFile(this.items[this.items.indexOf(this.current as DiffItem) + step]);
  }

  goToComment(id: string): void {
    const position = new Map(positionsOf(this.controller.state)).get(id);
    const item = this.itemAt(position?.file);
    if (item) this.controller.fold(item.file, false);
    this.uncover();
    if (!position || !item) this.view?.scrollTo({ type: 'position', position: 0 });
    else if (position.line)
      this.select(item, { side: position.side === 'old' ? 'deletions' : 'additions', line: position.line }, 'center');
    else this.goToFile(item);
  }

  /** To the next line that passes `isStop`, in this file or a later one. */
  step(step: -1 | 1, isStop: (row: Row) => boolean, extendsSelection = false): void {
    const { selection } = this.controller.state;
    const first = this.items.indexOf(this.current as DiffItem);
    for (let at = first; this.items[at]; at += step) {
      const item = this.items[at] as DiffItem;
      const rows = item.collapsed ? [] : rowsOf(item.fileDiff);
      const range = selection?.id === item.id ? selection.range : undefined;
      const from = range ? indexOfRow(rows, range.end, range.endSide ?? range.side) : -1;
      const row = (step > 0 ? rows.slice(from + 1) : rows.slice(0, from < 0 ? undefined : from).reverse()).find(isStop);
      if (row) this.select(item, row, 'nearest', extendsSelection ? range : undefined);
      if (row || (extendsSelection && range)) return;
    }
  }

  stepChange(step: -1 | 1): void {
    this.step(step, ({ beginsChange }) => beginsChange);
  }

  find(): void {
    this.view?.openSearch({ mode: 'find' });
  }

  commentHere(): void {
    this.comment(this.current, this.range);
  }

  /** With no range, on the whole file. */
  comment(item: DiffItem | undefined, range?: SelectedLineRange): void {
    const { diff } = this.controller.state;
    if (!item || !diff) return;
    const { path, oldPath = path, status } = item.file;
    const anchor = range && anchorOf(this.shownDiff(item), range);
    const isOld = anchor ? anchor.side === 'old' : status === 'deleted';
    const position = isOld ? { file: oldPath, snapshot: diff.from } : { file: path, snapshot: diff.to };
    this.controller.fold(item.file, false);
    this.builder.noteMade(this.controller.addComment({ on: 'changes', quote: '', ...anchor, ...position }), item);
    if (!range) this.goToFile(item);
  }

  revertHunk(item: DiffItem | undefined, line: number, side: SelectionSide | undefined): void {
    const hunk = item && hunkAt(item.fileDiff, line, side);
    if (item && hunk) this.controller.revert(`a hunk of ${lastSegment(item.id)}`, item.file, hunk);
  }

  revertFile(item: DiffItem | undefined): void {
    if (item && !item.isExcerpt) this.controller.revert(lastSegment(item.id), item.file);
  }

  toggleViewed(item: DiffItem | undefined, movesOn: boolean): void {
    if (!item || item.isExcerpt) return;
    const wasViewed = isViewed(this.controller.state.changes?.viewed, item.file);
    const top = this.view?.getInstance()?.getTopForItem(item.id) ?? 0;
    const next = this.items.slice(this.items.indexOf(item) + 1).find(({ collapsed }) => !collapsed);
    this.controller.markViewed(item.file, !wasViewed);
    if (movesOn && !wasViewed && next) this.goToFile(next);
    // Or folding it would leave the user somewhere in the files below.
    else if (top < (this.element?.scrollTop ?? 0)) this.goToFile(item);
  }

  toggleFold(item: DiffItem | undefined): void {
    if (item) this.controller.fold(item.file, !(this.controller.state.folds[viewedKey(item.file)] ?? item.collapsed));
  }

  showContext(item: DiffItem | undefined, line: number | undefined, side: SelectionSide | undefined): void {
    const rows = item ? rowsOf(item.fileDiff) : [];
    const { hunk = 0 } = rows[indexOfRow(rows, line ?? 0, side)] ?? {};
    const shown = this.view
      ?.getInstance()
      ?.getRenderedItems()
      .find(({ id }) => id === item?.id);
    if (shown?.type !== 'diff') return;
    shown.instance.expandHunk(hunk, 'down', CONTEXT_LINES);
    shown.instance.expandHunk(hunk + 1, 'up', CONTEXT_LINES);
  }

  /** At the user's place in it, or else at its first change. */
  open(item: DiffItem | undefined, where: 'editor' | 'files'): void {
    const { id, state } = this.controller;
    if (!item || !state.changes) return;
    const rows = rowsOf(item.fileDiff);
    const range = state.selection?.id === item.id ? state.selection.range : undefined;
    const from = range ? indexOfRow(rows, range.start, range.side) : rows.findIndex(({ beginsChange }) => beginsChange);
    const line = from < 0 ? range?.start : rows.slice(from).find(({ side }) => side === 'additions')?.line;
    openFile(id, { path: `${state.changes.root}/${item.id}`, line }, where === 'editor' && item.file.kind !== 'image');
  }

  /** A removed line is asked about as it was before these changes. */
  askWhy(item: DiffItem | undefined, line: number | undefined, side: SelectionSide | undefined): void {
    const { id, state, set } = this.controller;
    if (!item || !state.diff || !line) {
      set({ refusal: 'Go to a line first.' });
      return;
    }
    const { path, oldPath = path } = item.file;
    const version = side === 'deletions' ? { path: oldPath, tree: state.diff.from } : { path, tree: state.diff.to };
    runCommand('why', { id, line, ...version });
  }

  /** With the whole of both files, once the user has asked for more context. */
  private shownDiff({ id, fileDiff }: DiffItem): FileDiffMetadata {
    const shown = this.view
      ?.getInstance()
      ?.getRenderedItems()
      .find((each) => each.id === id);
    return (shown?.type === 'diff' && shown.instance.fileDiff) || fileDiff;
  }

  private select(
    { id }: DiffItem,
    { side, line }: Pick<Row, 'side' | 'line'>,
    align: 'nearest' | 'center',
    from?: SelectedLineRange,
  ): void {
    const range = { start: from?.start ?? line, side: from?.side ?? side, end: line, endSide: side };
    this.controller.set({ current: id, selection: { id, range } });
    const offset = align === 'nearest' ? 80 : 0;
    this.steer({ type: 'line', id, lineNumber: line, side, align, offset });
  }

  /** On a phone the list of files lies over the diff. */
  private uncover(): void {
    if (isPhone) this.controller.set({ showsList: false });
  }

  private steer(target: CodeViewScrollTarget): void {
    this.isSteered = true;
    this.uncover();
    if (!this.hasAllFiles) this.awaited = target;
    // Once a fold has been drawn.
    else requestAnimationFrame(() => this.view?.scrollTo(target));
  }
}
