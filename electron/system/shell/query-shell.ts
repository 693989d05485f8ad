import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import type { Environment } from '../processes/environment';
import { endProcessTree } from '../processes/process-tree';

export interface ShellStart {
  file: string;
  /** The last of these flags is the one that takes a command. */
  flags: string[];
  env: Environment;
}

export interface ShellQuery {
  /** Commands whose output is wanted, each with those to run before it and the time that both may take. */
  steps: { before?: string; report: string; timeoutMs: number }[];
  /** For a shell that a start-up file starts instead of the first. That one never sees our command, but reads this. */
  reportOnInput?: string;
}

export interface ShellReply {
  /** The output of each step that was finished. */
  reports: string[];
  /** Why there are no more, as the end of a sentence about the shell. */
  failure?: string;
  hasExited?: boolean;
}

/** Starts the user's shell with its start-up files, and no terminal. */
export function queryShell(
  { file, flags, env }: ShellStart,
  { steps, reportOnInput }: ShellQuery,
): Promise<ShellReply> {
  // Start-up files and hooks print banners; the marks set our parts apart.
  const mark = randomUUID();
  const printMark = `/bin/sh -c 'printf ${mark}'`;
  const marked = (report: string): string => `${printMark}; ${report}; ${printMark}`;
  const script = steps.flatMap(({ before, report }) => [...(before ? [before] : []), marked(report)]).join('\n');
  // Through a real pipe: fish refuses to read a script from a socket, which is what Node would give it.
  const [program = file, ...args] = [
    ...(reportOnInput ? ['/bin/sh', '-c', 'echo "$0" | "$@"', marked(reportOnInput)] : []),
    file,
    ...flags,
    script,
  ];
  const child = spawn(program, args, { env, cwd: homedir(), detached: true, stdio: ['ignore', 'pipe', 'ignore'] });

  return new Promise((resolve) => {
    let output = '';
    let timer: NodeJS.Timeout | undefined;
    const reports = (): string[] =>
      output
        .split(mark)
        .slice(0, -1)
        .filter((_part, at) => at % 2 === 1);
    const finish = (ending: Omit<ShellReply, 'reports'> = {}): void => {
      clearTimeout(timer);
      // A program that a start-up file left in the background would otherwise keep this process alive.
      child.stdout.destroy();
      resolve({ reports: reports(), ...ending });
    };
    const allow = (timeoutMs: number): void => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        finish({ failure: `timed out: it did not finish starting within ${timeoutMs / 1000} seconds` });
        if (child.pid) void endProcessTree({ pid: child.pid, spareDetached: true });
      }, timeoutMs);
    };
    const goOn = (): void => {
      const step = steps[reports().length];
      if (step) allow(step.timeoutMs);
      else finish();
    };
    goOn();
    child.on('error', (error) => finish({ failure: `could not be started (${error.message})` }));
    child.on('close', () => finish({ failure: 'exited before it reported its environment', hasExited: true }));
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const had = reports().length;
      output = output.includes(mark) ? output + chunk : output.slice(-mark.length) + chunk;
      if (reports().length > had) goOn();
    });
  });
}
