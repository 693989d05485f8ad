import { readdir, readFile, readlink } from 'node:fs/promises';
import { childEnvironment } from './environment';
import { runProgram } from './programs';

/** Linux has these in /proc. macOS has none, so there `ps` and `lsof` are asked. On Windows nothing is known. */
export class ProcessDetails {
  constructor(
    private readonly platform: NodeJS.Platform = process.platform,
    private readonly run: typeof runProgram = runProgram,
  ) {}

  /** The processes that were started with this NAME=value. */
  async withVariable(assignment: string): Promise<number[]> {
    if (this.platform !== 'linux') {
      const lines = (await this.ask('/bin/ps', '-axwwE', '-o', 'pid=,command=')).split('\n');
      return lines.filter((line) => `${line} `.includes(` ${assignment} `)).map((line) => Number.parseInt(line, 10));
    }
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
    const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, 'utf8').catch(() => '')));
    return pids.filter((_pid, at) => environments[at]?.split('\0').includes(assignment)).map(Number);
  }

  async workingFolderOf(pid: number): Promise<string | undefined> {
    if (this.platform === 'linux') return readlink(`/proc/${pid}/cwd`).catch(() => undefined);
    return /^n(\/.*)$/m.exec(await this.ask('/usr/sbin/lsof', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'))?.[1];
  }

  /** `ps` joins the words with spaces, so there only the first is sure to be whole. */
  async commandLineOf(pid: number): Promise<string[]> {
    if (this.platform === 'linux') return (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')).split('\0');
    const [program = '', line = ''] = await Promise.all(
      ['comm=', 'command='].map(async (column) =>
        (await this.ask('/bin/ps', '-ww', '-o', column, '-p', String(pid))).trim(),
      ),
    );
    return line.startsWith(program) ? [program, ...(line.slice(program.length).match(/\S+/g) ?? [])] : line.split(' ');
  }

  private async ask(file: string, ...args: string[]): Promise<string> {
    return this.platform === 'win32'
      ? ''
      : this.run(file, args, { env: childEnvironment(process.env) }).catch(() => '');
  }
}

export const processDetails = new ProcessDetails();
