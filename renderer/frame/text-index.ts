import { closest } from './dom';

const UNSHOWN = 'script, style, title, textarea, select, [hidden], .katex-mathml, del[data-recto-mark]';

/** A node's children, and where in its text each of them ends. */
interface Contents {
  children: Node[];
  ends: number[];
}

// Through the prototype, for the reason given in dom.ts.
function read<Name extends 'childNodes' | 'parentNode' | 'textContent'>(node: Node, name: Name): Node[Name] {
  return Reflect.get(Node.prototype, name, node);
}

/** The first index in rising numbers that holds a greater one. */
function firstAbove(numbers: number[], wanted: number): number {
  let [low, high] = [0, numbers.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] ?? 0) > wanted) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * An element's shown text as one string, with the way between positions in it and ranges. It looks inside an element
 * only when it has to, since a long page has half a million nodes.
 */
export class TextIndex {
  readonly text: string;
  private readonly unshown: Set<Node>;
  private readonly holdingUnshown = new Set<Node>();
  private readonly contents = new Map<Node, Contents>();

  constructor(private readonly root: Element) {
    this.unshown = new Set(closest(root, UNSHOWN) ? [root] : Element.prototype.querySelectorAll.call(root, UNSHOWN));
    for (const each of this.unshown)
      for (let node: Node | null = each; node && !this.holdingUnshown.has(node); node = read(node, 'parentNode'))
        this.holdingUnshown.add(node);
    this.text = this.textOf(root);
  }

  range(start: number, end: number): Range {
    const range = new Range();
    const [last, offset] = this.nodeAt(end - 1);
    range.setStart(...this.nodeAt(start));
    range.setEnd(last, offset + 1);
    return range;
  }

  /** How far into the text a range begins. */
  offsetOf({ startContainer, startOffset }: Range): number {
    if (!Node.prototype.contains.call(this.root, startContainer)) return 0;
    let offset =
      startContainer instanceof Text ? startOffset : (this.contentsOf(startContainer).ends[startOffset - 1] ?? 0);
    for (let node = startContainer; node !== this.root; ) {
      const parent = read(node, 'parentNode') ?? this.root;
      const { children, ends } = this.contentsOf(parent);
      offset = (this.unshown.has(node) ? 0 : offset) + (ends[children.indexOf(node) - 1] ?? 0);
      node = parent;
    }
    return offset;
  }

  /** Where `wanted` stands, whatever the white space in either. */
  *matches(wanted: string, flags: string): Generator<[start: number, end: number]> {
    const words = wanted
      .trim()
      .split(/\s+/)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    if (!words[0]) return;
    for (const match of this.text.matchAll(new RegExp(words.join('\\s*'), `g${flags}`)))
      yield [match.index, match.index + match[0].length];
  }

  private textOf(node: Node): string {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || this.unshown.has(node)) return '';
    if (!this.holdingUnshown.has(node)) return read(node, 'textContent') ?? '';
    return Array.from(read(node, 'childNodes'), (child) => this.textOf(child)).join('');
  }

  private contentsOf(node: Node): Contents {
    let contents = this.contents.get(node);
    if (!contents) {
      contents = { children: [...read(node, 'childNodes')], ends: [] };
      for (const child of contents.children)
        contents.ends.push((contents.ends.at(-1) ?? 0) + this.textOf(child).length);
      this.contents.set(node, contents);
    }
    return contents;
  }

  /** The text node that holds a character, and the character's offset in it. */
  private nodeAt(position: number, node: Node = this.root): [Node, number] {
    const { children, ends } = this.contentsOf(node);
    const at = firstAbove(ends, position);
    const child = children[at];
    return child ? this.nodeAt(position - (ends[at - 1] ?? 0), child) : [node, position];
  }
}
