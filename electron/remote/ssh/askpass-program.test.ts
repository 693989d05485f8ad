import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { isWindows } from '../../../e2e/support/system';
import { Home } from '../../system/home/home';
import { childEnvironment } from '../../system/processes/environment';
import { findAskpass } from './askpass-program';

const env = childEnvironment(process.env);
const newHome = () => new Home(mkdtempSync(join(tmpdir(), 'Ann Lee')));
/** Mono stands in for the .NET Framework. */
const MONO_COMPILER = '/usr/bin/mcs';

test.runIf(isWindows || existsSync(MONO_COMPILER))(
  'on Windows ssh runs an .exe, which passes a prompt on as text, and the reply and a refusal back',
  async () => {
    const home = newHome();
    const { variables, problem } = await findAskpass(home, env, 'win32', isWindows ? undefined : MONO_COMPILER);
    expect([problem, variables.SSH_ASKPASS]).toEqual([undefined, expect.stringMatching(/\.exe$/)]);
    const RECTO_ASKPASS_SCRIPT = writeFile(
      home.path('echo.js'),
      'console.log(JSON.stringify([process.env.RECTO_ASKPASS_TEXT, process.argv.length])); process.exitCode = 3',
    );
    for (const prompt of ['Host "mill" is new.\nSHA256:é\n(yes/no)? ', '--version', '" & echo %PATH% \\']) {
      const [file, ...args] = [...(isWindows ? [] : ['mono']), variables.SSH_ASKPASS, prompt];
      const given = { ...env, ...variables, RECTO_ASKPASS_SCRIPT, LC_ALL: 'C.UTF-8' };
      const { stdout, status } = spawnSync(file, args, { env: given, encoding: 'utf8' });
      expect([JSON.parse(stdout), status]).toEqual([[prompt, 2], 3]);
    }
    expect(await findAskpass(home, env, 'win32', 'not-needed-again')).toEqual({ variables });
  },
);

test('where that cannot be built, no batch file takes its place', async () => {
  expect(await findAskpass(newHome(), env, 'win32', join(tmpdir(), 'absent.exe'))).toEqual({
    variables: {},
    problem: expect.stringContaining('cannot show ssh’s questions'),
  });
});
