import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../electron/system/processes/process-list';
import { writeFile } from '../support/agent-homes';
import { Rig } from './support/rig';

const RC_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' };

async function machine(shell: string, files: Record<string, string>, settings = {}): Promise<Rig> {
  const rig = new Rig();
  onTestFinished(() => rig.dispose());
  rig.sandbox.env.SHELL = `/usr/bin/${shell}`;
  for (const [name, text] of Object.entries(files)) writeFile(join(rig.sandbox.home, name), `${text}\n`);
  // Or fish would build its completions in the background.
  mkdirSync(join(rig.sandbox.home, '.local/share/fish/generated_completions'), { recursive: true });
  writeFile(rig.home.path('settings.json'), { version: 1, ...settings });
  await rig.start();
  return rig;
}

describe.for(['bash', 'zsh', 'fish'])('%s', (shell) => {
  const inThis = test.skipIf(!existsSync(`/usr/bin/${shell}`));

  inThis(
    'a tab finds webpane although the start-up file sets PATH outright, and keeps that file’s aliases',
    async () => {
      const reset =
        shell === 'fish'
          ? 'set -gx PATH /usr/bin /bin'
          : 'export PATH=/usr/bin:/bin; PROMPT_COMMAND=true; precmd_functions=()';
      const rc = `${reset}\nalias hello='echo "# From an alias"'`;
      const files = shell === 'zsh' ? { '.zshenv': 'ZDOTDIR=~/dots', 'dots/.zshrc': rc } : { [RC_FILES[shell]]: rc };
      const rig = await machine(shell, { ...files, '.bash_profile': '. ~/.bashrc' });
      for (const args of [[], ['-l']]) {
        const { id } = await rig.open('shell', ...args);
        await rig.call('sessions.send', { id, text: 'hello | env webpane -; echo "[$ZDOTDIR$RECTO_ZDOTDIR]"' });
        await expect.poll(() => rig.call('sessions.pages', { id })).toMatchObject([{ name: '01-from-an-alias' }]);
        await rig.shows(id, shell === 'zsh' ? `[${rig.sandbox.home}/dots]` : '[]');
      }
    },
  );

  inThis(
    'an agent that is only a function has the terminal and its folder’s variables, and ends with its tab',
    async () => {
      const body =
        'sh -c \'echo $$ > pid; test -t 0 && echo "on a terminal with $SHOP_DB"; trap "echo interrupted" INT; while :; do read line && echo "got $line"; done\'';
      const hook = !existsSync('/usr/bin/direnv')
        ? 'export SHOP_DB=quince'
        : shell === 'fish'
          ? 'direnv hook fish | source'
          : `eval "$(direnv hook ${shell})"`;
      const rc = `echo A banner\n${hook}\n${shell === 'fish' ? `function baker; ${body}; end` : `baker() { ${body}; }`}`;
      const rig = await machine(
        shell,
        { [RC_FILES[shell]]: rc },
        { customAgents: [{ id: 'baker', name: 'Baker', command: 'baker' }] },
      );
      rig.sandbox.write('.envrc', 'export SHOP_DB=quince');
      if (hook.includes('direnv')) execFileSync('direnv', ['allow', rig.sandbox.project], { env: rig.sandbox.env });
      await expect
        .poll(async () => (await rig.state()).agents)
        .toContainEqual(expect.objectContaining({ id: 'baker', installed: true }));

      const { id } = await rig.open('baker');
      await rig.shows(id, /^on a terminal with quince\s*$/);
      await rig.call('sessions.send', { id, text: 'rye' });
      await rig.shows(id, 'got rye');
      const pid = Number(rig.sandbox.read('pid'));
      await rig.call('sessions.close', { id });
      expect([isAlive({ pid }), await rig.messages()]).toEqual([false, []]);
    },
  );
});
