import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeFile } from '../../../e2e/support/agent-homes';
import { isWindows } from '../../../e2e/support/system';
import { readLoginEnvironment, readShellIn as readOnSystem, terminalEnvironment } from './user-shell';
import { wrappedCommand } from './wrapped-command';

const FOLDERS = isWindows ? [] : ['/usr/bin', '/bin', '/opt/homebrew/bin'];
const find = (name) => FOLDERS.map((folder) => join(folder, name)).find(existsSync);
const RC_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' };
const DIRENV_HOOKS = {
  bash: 'eval "$(direnv hook bash)"',
  zsh: 'eval "$(direnv hook zsh)"',
  fish: 'direnv hook fish | source',
};

/** On macOS it would otherwise start from this process's own variables. */
const readShellIn = (dir, env, names = [], timeoutMs = undefined) =>
  readOnSystem(dir, env, names, { first: env, timeoutMs });

function machine(shell: string, rc: string) {
  const home = mkdtempSync(join(tmpdir(), 'home'));
  vi.stubEnv('HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  writeFile(join(home, RC_FILES[shell]), `${rc}\n`);
  writeFile(join(home, '.bash_profile'), '. ~/.bashrc\n');
  // Or fish would build its completions in the background.
  for (const cache of ['.local/share', '.cache'])
    mkdirSync(join(home, cache, 'fish/generated_completions'), { recursive: true });
  const shop = join(home, "the cook's shop");
  mkdirSync(shop);
  const env = { HOME: home, SHELL: find(shell), PATH: `${home}/bin:/usr/bin:/bin:/opt/homebrew/bin` };
  return { home, shop, env };
}

describe.for(['bash', 'zsh', 'fish'])('%s', (shell) => {
  const inThis = test.skipIf(!find(shell));
  const say = (sh, fish) => (shell === 'fish' ? fish : sh);

  test.skipIf(!find(shell) || !find('direnv'))(
    'direnv sets an allowed folder’s variables, and no other’s',
    async () => {
      const { home, shop, env } = machine(shell, DIRENV_HOOKS[shell]);
      writeFile(join(shop, '.envrc'), 'export SHOP_DB=quince\nPATH_add tools\n');
      writeFile(join(home, 'stranger', '.envrc'), 'touch ~/was-run\nexport SHOP_DB=theirs\n');
      execFileSync('direnv', ['allow', shop], { env });

      const inShop = await readShellIn(shop, env);
      expect(inShop).toMatchObject({ env: { SHOP_DB: 'quince' }, problem: undefined });
      expect(inShop.env.PATH.split(':')[0]).toBe(join(shop, 'tools'));
      // As when Recto was itself started in that folder.
      const elsewhere = await readShellIn(join(home, 'stranger'), inShop.env);
      expect([elsewhere.env.SHOP_DB, elsewhere.problem, existsSync(join(home, 'was-run'))]).toEqual([
        undefined,
        undefined,
        false,
      ]);
      expect(elsewhere.env.PATH).not.toContain('tools');
    },
  );

  inThis('an alias and a function get their arguments, input, folder and variables as they were given', async () => {
    const { home, shop, env } = machine(
      shell,
      say(
        'echo Welcome; read answer; export GIVEN=from-rc DROPPED=1; cd /\nalias aliased="~/apps/show first"\nwrapped() { ACCOUNT=work ~/apps/show "$@"; }',
        'echo Welcome; set -gx GIVEN from-rc; set -gx DROPPED 1; cd /\nalias aliased "~/apps/show first"\nfunction wrapped; ACCOUNT=work ~/apps/show $argv; end',
      ),
    );
    writeFile(
      join(home, 'apps/show'),
      '#!/bin/sh\nprintf "%s|" "$@" "$ACCOUNT" "$GIVEN" "$DROPPED$RECTO_SCRIPT" "$(pwd)"; cat; exit 3',
      0o755,
    );
    const { wrappers, env: found } = await readShellIn(shop, env, ['aliased', 'wrapped', 'absent', '$(touch odd)']);
    expect([...wrappers.keys()]).toEqual(['aliased', 'wrapped']);

    const words = ["it's", '$(reboot)', '`id` !!', '', '*', 'a\\\\b\\', '"', 'new\nline', '~', "''"];
    const { DROPPED: _dropped, ...given } = { ...found, GIVEN: words.join() };
    const run = (name) => {
      const { file, args, env } = wrappedCommand(wrappers.get(name), [name, ...words], given, shop);
      expect(args.join(), 'no value is on the command line').not.toContain('GIVEN');
      const { stdout, stderr, status } = spawnSync(file, args, {
        env,
        input: 'typed',
        encoding: 'utf8',
        detached: true,
      });
      return [stdout.split('|'), stderr, status];
    };
    expect(run('aliased')).toEqual([['first', ...words, '', words.join(), '', shop, 'typed'], '', 3]);
    expect(run('wrapped')).toEqual([[...words, 'work', words.join(), '', shop, 'typed'], '', 3]);
  });

  inThis.for([
    [
      'is strict, and has a hook that fails',
      'set -eu -C; PROMPT_COMMAND=false; precmd() { false; }',
      'function f --on-event fish_prompt; false; end',
    ],
    [
      'redefines what we call',
      'alias printf=false env=false; echo() { false; }',
      'function printf; false; end; function env; false; end',
    ],
    ['leaves a program in the background', 'sleep 5 &', 'sleep 5 &'],
    ['asks a question', 'read -r answer', 'cat'],
    ['opens a multiplexer', '[ -n "$TMUX" ] || exec false', 'set -q TMUX; or exec false'],
    ['sets PATH outright', 'export PATH=/bin', 'set -gx PATH /bin'],
    ['sets GPG_TTY', 'export GPG_TTY=$(tty)', 'set -gx GPG_TTY (tty)'],
  ])('a start-up file that %s is read all the same', async ([, sh, fish]) => {
    const { home, shop, env } = machine(shell, `${say(sh, fish)}\nexport AFTER=yes; alias mine=true`);
    const login = await readLoginEnvironment(env);
    const found = await readShellIn(shop, login.env, ['mine']);
    expect([login.problem, found.problem, found.env.AFTER, found.wrappers.has('mine')]).toEqual([
      undefined,
      undefined,
      'yes',
      true,
    ]);
    expect(found.env.PATH).toContain(`${home}/bin`);
    expect(Object.keys(found.env).join()).not.toMatch(/TMUX|STY|ZELLIJ|GPG_TTY|RECTO/);
  });

  if (shell !== 'bash')
    inThis('is followed when bash hands over to it', async () => {
      const { home, shop, env } = machine(shell, 'export SECOND=yes; alias mine="printenv FIRST SECOND"');
      writeFile(join(home, '.bashrc'), `export FIRST=yes; exec ${shell}`);
      const login = await readLoginEnvironment({ ...env, SHELL: find('bash') });
      const { wrappers, env: found, problem } = await readShellIn(shop, login.env, ['mine']);
      expect([login.problem, problem]).toEqual([undefined, undefined]);
      const { file, args, env: started } = wrappedCommand(wrappers.get('mine'), ['mine'], found, shop);
      expect(execFileSync(file, args, { env: started, encoding: 'utf8', detached: true })).toBe('yes\nyes\n');
    });

  inThis('one that hangs or exits is explained, and the login environment is used', async () => {
    for (const [rc, cause] of [
      ['sleep 60', 'timed out'],
      ['exec false', 'exited before'],
    ]) {
      const { home, shop, env } = machine(shell, rc);
      const before = readFileSync(join(home, RC_FILES[shell]), 'utf8');
      const found = await readShellIn(shop, env, [], cause === 'timed out' ? 100 : undefined);
      expect(found).toMatchObject({ env, problem: expect.stringContaining(cause) });
      expect(readFileSync(join(home, RC_FILES[shell]), 'utf8')).toBe(before);
    }
  });
});

test.skipIf(!find('bash'))('on macOS a session has the PATH of a new terminal, in its order', async () => {
  const { home, shop, env: first } = machine('bash', '');
  // The first line does what path_helper does. The second is how uv and rustup add their folders.
  writeFile(
    join(home, '.bash_profile'),
    'PATH=/usr/bin:/bin:$GIVEN_PATH\ncase :$PATH: in *:$HOME/.local/bin:*) ;; *) PATH=$HOME/.local/bin:$PATH ;; esac\nexport GIVEN_PATH=$PATH',
  );
  const login = await readLoginEnvironment(first);
  const mac = { platform: 'darwin', first };
  const inTab = await readLoginEnvironment(terminalEnvironment(login.env, mac));
  const forAgent = await readOnSystem(shop, login.env, [], mac);
  expect([login, inTab, forAgent].map(({ env }) => env.PATH.split(':')[0])).toEqual(
    Array(3).fill(`${home}/.local/bin`),
  );
  expect(terminalEnvironment(login.env, { platform: 'linux', first })).toBe(login.env);
});

describe.skipIf(isWindows)('a login shell whose language we don’t speak', () => {
  const shellThat = (body) =>
    writeFile(join(mkdtempSync(join(tmpdir(), 'shell')), 'sh'), `#!/bin/sh\n${body}\n`, 0o755);

  test('has its values read whole, past its banner', async () => {
    const SHELL = shellThat('echo "Welcome! A=b"; export NOTE="two\nlines=x" PATH=/first:/bin; eval "$4"; echo bye');
    const { env, problem } = await readLoginEnvironment({ SHELL, PATH: '/bin:/inherited' });
    expect(problem).toBeUndefined();
    expect(env).toMatchObject({ SHELL, NOTE: 'two\nlines=x', PATH: '/first:/bin:/inherited' });
    expect(env).not.toHaveProperty('A');
    expect((await readShellIn(tmpdir(), env)).env).toEqual(env);
  });

  test('is explained if it hangs or fails, and the inherited environment is used', async () => {
    const slow = await readLoginEnvironment({ SHELL: shellThat('sleep 60'), PATH: '/bin' }, 50);
    expect(slow).toMatchObject({ env: { PATH: '/bin' }, problem: expect.stringContaining('timed out') });
    expect((await readLoginEnvironment({ SHELL: shellThat('exit 1') })).problem).toContain('exited before');
    expect((await readLoginEnvironment({ SHELL: '/no/such/shell' })).problem).toContain('could not be started');
  });
});
