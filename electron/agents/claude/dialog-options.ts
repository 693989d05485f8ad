const OPTION = /^(\s*(?:❯\s*)?)(\d)\. (.*)$/;

/**
 * The options of the dialog on screen. They are the last numbered list there, since a plan or command, which may hold
 * one of its own, is drawn above them.
 */
export function dialogOptions(lines: string[]): string[] {
  const first = lines.findLastIndex((line) => /^1\. Yes/.test(line.replace(/^[\s❯]*/, '')));
  const options: string[] = [];
  let indent = 0;
  for (const line of first < 0 ? [] : lines.slice(first)) {
    const [, lead, , label] = OPTION.exec(line) ?? [];
    if (lead !== undefined && label !== undefined) {
      indent = lead.length;
      options.push(label.trim());
    } else if (line.search(/\S/) > indent) options.push(`${options.pop()} ${line.trim()}`);
    else break;
  }
  return options.map((label) => label.replace(/ \(shift\+tab\)$/, ''));
}
