import { LIMITS } from '@shared/limits';
import { defaultTreeAdapter, parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';

export type Element = Tree.Element;

export interface ParsedHtml {
  document: Tree.Document;
  /** Where it nests past the limit, and the tags that are open there. The document holds nothing after that. */
  tooDeep?: { offset: number; openTags: string[] };
}

/** Stops at the depth limit: each tag costs the parser a walk through all the open ones, so deep pages take minutes. */
export function parseHtml(html: string, { withLocations = false } = {}): ParsedHtml {
  const document = defaultTreeAdapter.createDocument();
  const openTags: string[] = [];
  let offset = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    createDocument: () => document,
    onItemPop: () => void openTags.pop(),
    onItemPush({ tagName, sourceCodeLocation }) {
      offset = sourceCodeLocation?.startOffset ?? offset;
      if (openTags.push(tagName) > LIMITS.htmlDepth) throw new RangeError('Nested too deeply.');
    },
  };
  try {
    return { document: parse(html, { treeAdapter, sourceCodeLocationInfo: withLocations }) };
  } catch (error) {
    if (openTags.length <= LIMITS.htmlDepth) throw error;
    // The offset needs source locations, which slow the parsing of every page, so they are asked for only now.
    if (!withLocations) return parseHtml(html, { withLocations: true });
    return { document, tooDeep: { offset, openTags: openTags.slice(0, -1) } };
  }
}

/** Every node in document order, those inside templates included. Recursion would overflow on a deep page. */
function* nodesOf(root: Tree.Node, skips?: (node: Tree.Node) => boolean): Generator<Tree.Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (skips?.(node)) continue;
    yield node;
    const children = 'content' in node ? node.content.childNodes : 'childNodes' in node ? node.childNodes : [];
    for (const child of children.toReversed()) stack.push(child);
  }
}

export function elementsOf(root: Tree.ParentNode): Element[] {
  return [...nodesOf(root)].filter((node) => 'tagName' in node);
}

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((each) => each.name === name)?.value;
}

function joinText(nodes: Tree.Node[]): string {
  return nodes.map((node) => ('value' in node ? node.value : '')).join('');
}

/** A formula counts once, as it is drawn, and not again for its MathML. */
export function textOf(element: Element): string {
  return joinText([...nodesOf(element, (node) => 'attrs' in node && attribute(node, 'class') === 'katex-mathml')]);
}

/** The code in a `<script>` or `<style>`. In SVG these can hold elements, whose text is no part of it. */
export function codeOf(element: Element): string {
  return joinText(element.childNodes);
}
