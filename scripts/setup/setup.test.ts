import { spawnSync } from 'node:child_process';
import { mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** Runs a set-up function on a machine that has only `sh` and these stand-ins. */
function runSetUp(module: string, call: string, uid: number, programs: Record<string, string> = {}) {
  const bin = mkdtempSync(join(tmpdir(), 'bin'));
  symlinkSync('/bin/sh', join(bin, 'sh'));
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const script = `process.getuid = () => ${uid}; (await import(${JSON.stringify(join(__dirname, module))})).${call}`;
  return spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    env: { PATH: bin, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
}

const BARE_DEBIAN = {
  ldd: 'echo "libnss3.so => not found"',
  'apt-get': 'echo "ran apt-get $*"',
  'apt-cache': '[ "$2" = libasound2t64 ]',
};
const PACKAGES =
  'install -y --no-install-recommends libgtk-3-0 libnss3 libasound2t64 libgbm1 fonts-noto-color-emoji xvfb';
const ENSURE = "ensureSystemPackages('electron', { virtualDisplay: true })";
const onLinux = test.runIf(process.platform === 'linux');

onLinux('missing system packages are installed by root, and named in a command for anyone else', () => {
  expect(runSetUp('system.mjs', ENSURE, 0, BARE_DEBIAN)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`ran apt-get ${PACKAGES}`),
  });
  expect(runSetUp('system.mjs', ENSURE, 1000, BARE_DEBIAN)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`sudo apt-get ${PACKAGES}`),
  });
});

onLinux('nothing is installed when nothing is missing', () => {
  expect(runSetUp('system.mjs', ENSURE, 0, { ...BARE_DEBIAN, ldd: '', Xvfb: '' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});

onLinux('with no display, starting says what to do', () => {
  expect(runSetUp('prepare.mjs', 'requireDisplay()', 1000)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('xvfb-run -a npm start'),
  });
});

onLinux('the shells that tests need are installed by root; anyone else is told that those tests are skipped', () => {
  const installed = 'zsh xdotool openssl bwrap socat git-lfs chromium certutil WebKitWebDriver mcs'.split(' ');
  const programs = { ...BARE_DEBIAN, ...Object.fromEntries(installed.map((name) => [name, ''])) };
  expect(runSetUp('system.mjs', 'ensureTestPrograms()', 0, programs).stdout).toMatch(
    /ran apt-get install .* fish direnv\n/,
  );
  expect(runSetUp('system.mjs', 'ensureTestPrograms()', 1000, programs)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/need fish, direnv are skipped.*sudo apt-get/),
  });
});

onLinux('an install that cannot be written is named as the cause, and not the network', () => {
  const { stderr } = runSetUp('electron.mjs', "requireWritable('/no/such/install')", 1000);
  expect(stderr).toMatch(/into \/no\/such\/install, which you cannot write.*sudo recto --version/s);
});
