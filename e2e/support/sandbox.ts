import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { Home } from '../../electron/system/home/home';
import { endProcessTree } from '../../electron/system/processes/process-tree';
import { configureAgents, writeFile } from './agent-homes';

export const repository = resolve(__dirname, '..', '..');
export const electronPath: string = createRequire(__filename)('electron');
/** Chromium's sandbox refuses root. */
export const electronFlags: string[] = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
export const AGENTS = ['claude', 'codex', 'opencode'] as const;
export const ALL_AGENTS = [...AGENTS, 'pi', 'copilot'] as const;
export type AgentId = (typeof ALL_AGENTS)[number];

export interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** A machine of its own for one test: a home, a data folder, a project and an environment built from nothing. */
export class Sandbox {
  readonly root: string;
  readonly home: string;
  readonly project: string;
  /** On the PATH, and empty until an agent or a stub is put there. */
  readonly bin: string;
  readonly env: Record<string, string>;
  /** As its own processes see it. */
  uid = process.getuid?.();

  constructor(modelUrl: string, display: string | undefined) {
    const testRoot = process.env.RECTO_TEST_ROOT;
    if (!testRoot) throw new Error('Refusing to run without a throw-away root. Use "npm test".');
    this.root = mkdtempSync(join(testRoot, 't'));
    this.home = join(this.root, 'home');
    this.project = join(this.home, 'bakery');
    this.bin = join(this.root, 'bin');
    for (const folder of [this.project, this.bin, join(this.root, 'tmp')]) mkdirSync(folder, { recursive: true });

    this.env = {
      ...(display && { DISPLAY: display }),
      HOME: this.home,
      RECTO_HOME: join(this.root, 'data'),
      TMPDIR: join(this.root, 'tmp'),
      PATH: `${this.bin}:${join(testRoot, 'tools')}`,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      // Each data folder is new, and would have all of Recto's code compiled afresh.
      NODE_COMPILE_CACHE: join(testRoot, 'compiled'),
      // Copilot would unpack itself for each home.
      COPILOT_PKG_CACHE_HOME: join(testRoot, 'copilot'),
      // Every process of this test carries it, which is how they are found at the end.
      TEST_SANDBOX: this.root,
      ...configureAgents(this.home, this.project, modelUrl),
    };
    // /etc/profile resets PATH, perhaps to one with the machine's own agents on it.
    this.writeProfile(`PATH='${this.env.PATH}'`);
    writeFile(join(this.home, '.bashrc'), "PS1='$ '\n");
  }

  /** A path in the data folder. */
  data(...segments: string[]): string {
    return join(this.env.RECTO_HOME as string, ...segments);
  }

  dropFolder(sessionId: string): string {
    const tag = new Home(this.data()).tag.replace(/-\d+-/, `-${this.uid}-`);
    return join(this.env.TMPDIR as string, tag, sessionId);
  }

  writeProfile(text: string): void {
    writeFile(join(this.home, '.bash_profile'), `[ -n "$CODEX_THREAD_ID" ] && return\n${text}\n`);
  }

  /** Writes a file in the project. */
  write(name: string, content: string | Uint8Array | object): string {
    return writeFile(resolve(this.project, name), content);
  }

  /** A file in the project, or anywhere by its full path; empty if there is none. */
  read(name: string): string {
    const path = resolve(this.project, name);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  installAgents(
    agents: readonly AgentId[] = AGENTS,
    folder: string = this.bin,
    from: 'agents' | 'older-agents' = 'agents',
  ): void {
    for (const agent of agents) {
      if (!existsSync(join(folder, agent)))
        symlinkSync(join(repository, 'e2e', from, 'node_modules/.bin', agent), join(folder, agent));
    }
  }

  /** Puts a shell script on the PATH. */
  script(name: string, body: string): string {
    return writeFile(join(this.bin, name), `#!/bin/bash\n${body}\n`, 0o755);
  }

  /** Runs `recto` or `webpane` as their launchers do. */
  run(
    name: 'recto' | 'webpane',
    args: string[],
    { env = {}, input = '' as string | Uint8Array } = {},
  ): Promise<CommandResult> & { pid: number } {
    const options = { cwd: this.project, env: { ...this.env, ...env, ELECTRON_RUN_AS_NODE: '1' }, maxBuffer: 64 << 20 };
    let pid = 0;
    const result = new Promise<CommandResult>((done) => {
      const child = execFile(
        electronPath,
        [join(repository, 'out/main', `${name}.js`), ...args],
        options,
        (error, stdout, stderr) => done({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
      );
      child.stdin?.on('error', () => {}).end(input);
      pid = child.pid as number;
    });
    return Object.assign(result, { pid });
  }

  logs(): string {
    const names = existsSync(this.data('logs')) ? readdirSync(this.data('logs')) : [];
    return names.map((name) => readFileSync(this.data('logs', name), 'utf8')).join('');
  }

  async dispose(): Promise<void> {
    await endProcessTree({ marker: `TEST_SANDBOX=${this.root}`, endApplications: true });
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
