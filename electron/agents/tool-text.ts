const MAIN_ARGUMENTS = ['command', 'cmd', 'CommandLine', 'file_path', 'filePath', 'path', 'pattern', 'url', 'title'];

/** A tool's arguments as lines to read, with the one that says most about the call first. */
export function describeArguments(input: unknown): string {
  if (typeof input !== 'object' || input === null) return input === undefined ? '' : String(input);
  const fields = input as Record<string, unknown>;
  const main = MAIN_ARGUMENTS.find((name) => typeof fields[name] === 'string');
  const others = Object.entries(fields)
    .filter(([name]) => name !== main)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return [...(main ? [fields[main]] : []), ...others].join('\n');
}

/** Without the marks that stand for its images, unless there is nothing else. */
export function titleOfPrompt(prompt: string): string {
  return prompt.replace(/^\[image\]$/gm, '').trim() || prompt;
}

/** The words of a message or a tool result, which is a string or a list of blocks. */
export function textOfBlocks(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content
    .flatMap((block: { type?: unknown; text?: unknown } | null) => {
      if (typeof block?.text === 'string') return block.text;
      return /image/i.test(String(block?.type)) ? '[image]' : [];
    })
    .join('\n');
}
