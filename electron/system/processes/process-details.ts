import { readlink } from 'node:fs/promises';
import { readOrEmpty } from '../files/files';
import { listProcesses, type ProcessEntry } from './process-list';
import { runSystemTool } from './programs';

/** Linux has these in /proc. macOS has none, so there `ps` and `lsof` are asked. On Windows nothing is known. */
export class ProcessDetails {
  constructor(
    private readonly platform: NodeJS.Platform = process.platform,
    private readonly run: typeof runSystemTool = runSystemTool,
  ) {}

  /** Reads every process's environment. The result gives those that were started with a NAME=value. */
  async readVariables(listed?: ProcessEntry[]): Promise<(assignment: string) => number[]> {
    if (this.platform !== 'linux') {
      const lines = (await this.outputOf('/bin/ps', '-axwwE', '-o', 'pid=,command=')).split('\n');
      return (assignment) =>
        lines.filter((line) => `${line} `.includes(` ${assignment} `)).map((line) => Number.parseInt(line, 10));
    }
    const pids = (listed ?? (await listProcesses())).map(({ pid }) => pid);
    const environments = await Promise.all(pids.map((pid) => readOrEmpty(`/proc/${pid}/environ`)));
    return (assignment) => pids.filter((_pid, at) => `\0${environments[at]}\0`.includes(`\0${assignment}\0`));
  }

  async workingFolderOf(pid: number): Promise<string | undefined> {
    if (this.platform === 'linux') return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
    return /^n(\/.*)$/m.exec(await this.outputOf('/usr/sbin/lsof', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'))?.[1];
  }

  /** `ps` joins the words with spaces, so there only the first is sure to be whole. */
  async commandLineOf(pid: number): Promise<string[]> {
    if (this.platform === 'linux') return (await readOrEmpty(`/proc/${pid}/cmdline`)).split('\0');
    const [program = '', line = ''] = await Promise.all(
      ['comm=', 'command='].map(async (column) =>
        (await this.outputOf('/bin/ps', '-ww', '-o', column, '-p', String(pid))).trim(),
      ),
    );
    return line.startsWith(program) ? [program, ...(line.slice(program.length).match(/\S+/g) ?? [])] : line.split(' ');
  }

  private async outputOf(file: string, ...args: string[]): Promise<string> {
    return this.platform === 'win32' ? '' : this.run(file, args).catch(() => '');
  }
}

export const processDetails = new ProcessDetails();
