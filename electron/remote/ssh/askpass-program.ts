import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { win32 } from 'node:path';
import { messageOf } from '@shared/errors';
import { writeIfChanged } from '../../system/files/atomic-file';
import { exists } from '../../system/files/files';
import { renamePatiently } from '../../system/files/rename';
import type { Home } from '../../system/home/home';
import { entryScript } from '../../system/home/runtime';
import type { Environment } from '../../system/processes/environment';
import { runProgram } from '../../system/processes/programs';
import source from './askpass.cs?raw';

export interface Askpass {
  /** The variables that name the program which ssh runs for a prompt. */
  variables: Environment;
  /** Why there is no such program. */
  problem?: string;
}

/** Every Windows 10 and 11 has it, as a part of the .NET Framework. */
function windowsCompiler(): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'Microsoft.NET', 'Framework', 'v4.0.30319', 'csc.exe');
}

/** Named after its source, so that it is built once, and never replaced while it runs. */
async function build(home: Home, env: Environment, compiler: string): Promise<string> {
  const stem = home.path('bin', `recto-askpass-${createHash('sha256').update(source).digest('hex').slice(0, 8)}`);
  const [program, partial] = [`${stem}.exe`, `${stem}-${crypto.randomUUID()}.exe`];
  if (await exists(program)) return program;
  try {
    await writeIfChanged(`${stem}.cs`, source);
    await runProgram(compiler, ['-nologo', `-out:${partial}`, `${stem}.cs`], { env });
    // Another host's connection may have got there first.
    if (!(await exists(program))) await renamePatiently(partial, program);
    return program;
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * On Windows our launchers are batch files. cmd.exe would cut a prompt at its first line, and run a part of a host's text
 * as a command. Our own executable would take the prompt for a script or an option. So a small program is built there.
 */
export async function findAskpass(
  home: Home,
  env: Environment,
  platform: NodeJS.Platform = process.platform,
  compiler: string = windowsCompiler(),
): Promise<Askpass> {
  if (platform !== 'win32') return { variables: { SSH_ASKPASS: home.shLauncher('recto-askpass') } };
  try {
    return {
      variables: {
        SSH_ASKPASS: await build(home, env, compiler),
        RECTO_ASKPASS_RUNTIME: process.execPath,
        RECTO_ASKPASS_SCRIPT: entryScript('askpass'),
      },
    };
  } catch (error) {
    const problem = `Recto cannot show ssh’s questions, because ${compiler} failed: ${messageOf(error)}. Accept the host’s key in a terminal, and add your own key to ssh-agent.`;
    return { variables: {}, problem };
  }
}
