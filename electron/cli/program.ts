import { messageOf, UsageError } from '@shared/errors';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import type { z } from 'zod';

export function newProgram(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(__APP_VERSION__)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, `${name}:`)) });
}

export function failureLine(program: Command, error: unknown): string {
  return `${program.name()}: ${printable(messageOf(error))}`;
}

/** Exits 0 when done, 1 when it failed, and 2 for a wrong call. */
export function runCommandLine(program: Command): void {
  // A reader that stops early, such as `head`, is no failure worth a stack trace.
  process.stdout.on('error', () => process.exit(1));
  program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    console.error(failureLine(program, error));
    process.exitCode = error instanceof UsageError ? 2 : 1;
  });
}

export function parseSeconds(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number of seconds.');
  // A timer cannot be longer than about 24 days.
  return Math.min(Number(value), 2_000_000);
}

/** A parser for an option that takes some of an enum's words, with commas between them. */
export function parseListOf<Word>(schema: z.ZodType<Word>, refusal: string): (value: string) => Word[] {
  return (value) => {
    const words = schema.array().safeParse(value.split(',')).data;
    if (!words) throw new InvalidArgumentError(refusal);
    return words;
  };
}

/** Text from elsewhere, made safe to write to a terminal. */
export function printable(text: string): string {
  return text.replace(/[\x00-\x09\x0b-\x1f\x7f-\x9f]/g, ' ');
}

export function printText(text: string): void {
  console.log(printable(text));
}

/** Resolves once the reader has taken it all. */
export function printJson(value: unknown): Promise<void> {
  // JSON leaves C1 controls as they are, and terminals act on them.
  const text = JSON.stringify(value).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
  return new Promise((resolve, reject) =>
    process.stdout.write(`${text}\n`, (error) => (error ? reject(error) : resolve())),
  );
}

export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replaceAll('\n', ' ')));
  const width = (column: number): number => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => width(column));
  for (const row of cells)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

export function localTime(time: string | number): string {
  const date = new Date(time);
  const local = date.getTime() - date.getTimezoneOffset() * 60_000;
  return new Date(local).toISOString().slice(0, 16).replace('T', ' ');
}

export interface Reporting {
  json?: boolean;
}

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

/** Aborts when we are told to stop, so that what is under way can clean up. */
export function interruption(): AbortSignal {
  const stopped = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      process.exitCode = 1;
      stopped.abort();
    });
  }
  return stopped.signal;
}

export function warn(problem: string): void {
  console.error(printable(`recto: warning: ${problem}`));
}
