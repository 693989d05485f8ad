export const FLOOD_LINE = '\x1b[32mINFO\x1b[0m worker handled a request for /menu in \x1b[1m12 ms\x1b[0m';

export function colouredLog(bytes: number): string {
  let log = '';
  for (let line = 0; log.length < bytes; line++) {
    log += `\x1b[2m${String(line).padStart(8, '0')}\x1b[0m \x1b[3${1 + (line % 6)}mworker-${line % 13}\x1b[0m GET /menu/${line * 7919} \x1b[1m200\x1b[0m in ${line % 97} ms\n`;
  }
  return log;
}

const PROSE =
  'The oven is lit at four, and the first loaves are out by six. Each batch is weighed, and its time is written down.';

/** A long report: headings, prose, a list, a table and code in each section. Its last word stands once. */
export function longMarkdown(bytes: number): string {
  let text = '# The year in the bakery\n';
  for (let day = 1; text.length < bytes; day++) {
    const rows = [1, 2, 3, 4].map((batch) => `| Batch ${batch} | ${(day * batch) % 97} kg | rye and spelt |`);
    text += `
## Day ${day}

${PROSE} On day ${day} **${day % 31} trays** went out, as \`src/trays.ts\` has it. ${PROSE}

- ${PROSE}
- See [the rota](https://example.com/rota/${day}) for *who was in*.

| Batch | Weight | Flour |
|---|---|---|
${rows.join('\n')}

\`\`\`ts
export function trays${day}(loaves: Array<number>): number {
  return Math.ceil(loaves.length / ${1 + (day % 12)});
}
\`\`\`

${PROSE} ${PROSE}
`;
  }
  return `${text}\nCaraway.\n`;
}

/** Files of 400 lines, a quarter of them added and a quarter removed. Its last word stands once. */
export function longDiff(lines: number): string {
  const line = (at: number): string =>
    `${'-+  '[at % 4]}export const price${at} = (count: number): number => count * rates.get('bun-${at}');`;
  const files = Array.from({ length: lines / 400 }, (_, file) => [
    `--- a/src/prices-${file}.ts\n+++ b/src/prices-${file}.ts\n@@ -1,300 +1,300 @@`,
    ...Array.from({ length: 400 }, (__, at) => line(file * 400 + at)),
  ]);
  return `${files.flat().join('\n')} // Caraway\n`;
}
