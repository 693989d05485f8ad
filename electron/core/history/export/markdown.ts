import { markdownBlock, markdownLine } from '../../../formats/as-markdown';
import { isInertMarkdown } from '../../../formats/message-markdown';
import type { Layout } from './layout';
import { factsOf, headingOf, timeOf } from './layout';

export const markdownLayout: Layout = {
  opening: (summary) => `# ${markdownLine(summary.title)}\n\n${markdownLine(factsOf(summary))}\n\n`,

  subagent: (title) => `---\n\n## Subagent: ${markdownLine(title)}\n\n`,

  entry(entry, { images = [] } = {}) {
    const { kind, text, output, at } = entry;
    if (kind === 'note') return `*${markdownLine(text)}*\n\n`;
    // In a quotation, a fence or a heading that a message leaves open ends with it.
    const body =
      kind === 'agent' && isInertMarkdown(text)
        ? `${text.replace(/^/gm, '> ')}\n\n`
        : text && `${markdownBlock(text)}\n\n`;
    const pictures = images.map((url, index) => `![Image ${index + 1}](${url})\n\n`).join('');
    return `**${markdownLine(headingOf(entry))}** · ${timeOf(at)}\n\n${body}${pictures}${output ? `${markdownBlock(output)}\n\n` : ''}`;
  },

  closing: '',
};
