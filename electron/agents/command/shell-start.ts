// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell scripts.
import { join } from 'node:path';
import { writeIfChanged } from '../../system/files/atomic-file';
import { userShell } from '../../system/processes/command-line';
import { dialectOf } from '../../system/shell/dialects';
import type { Launch, SessionContext } from '../agent';

// A start-up file may set PATH outright, and so may a prompt's hook. So each shell is given one more hook, from a file
// of our own, which puts the folder of `webpane` back.

const RESTORE_PATH = 'case :$PATH: in *:"${RECTO_WEBPANE%/*}":*) ;; *) PATH=${RECTO_WEBPANE%/*}:$PATH ;; esac';

const BASH_RC = '[ -r ~/.bashrc ] && . ~/.bashrc';
/** A login shell ignores --rcfile, so this reads what one would. */
const BASH_PROFILE = `[ -r /etc/profile ] && . /etc/profile
for recto_file in ~/.bash_profile ~/.bash_login ~/.profile; do [ -r "$recto_file" ] && { . "$recto_file"; break; }; done`;
const BASH_HOOK = `PROMPT_COMMAND+=$'\\n''${RESTORE_PATH}'`;
/** With these, the user has chosen what bash reads. */
const BASH_OWN_FILES = /^(--(norc|rcfile|init-file|posix|noprofile)|-\w*[cs]\w*|[^-].*)$/;

/** `sched` runs after the start-up files, which may replace the list of hooks. */
const ZSH_ENV = `if [[ -n \${RECTO_ZDOTDIR-} ]]; then ZDOTDIR=$RECTO_ZDOTDIR; else unset ZDOTDIR; fi
unset RECTO_ZDOTDIR
if [[ -o interactive ]]; then
  recto_path() { ${RESTORE_PATH} }
  sched +0 'precmd_functions+=(recto_path); recto_path'
fi
[[ ! -r \${ZDOTDIR:-$HOME}/.zshenv ]] || source \${ZDOTDIR:-$HOME}/.zshenv
`;

const FISH_HOOK = `function recto_path --on-event fish_prompt
  set -l folder (string replace -r '/[^/]*$' '' -- $RECTO_WEBPANE)
  contains -- $folder $PATH; or set -gx PATH $folder $PATH
end`;

function isLoginFlag(word: string): boolean {
  return word === '-l' || word === '--login';
}

export async function launchShell(
  { env, args: given, exchange }: SessionContext,
  platform: NodeJS.Platform = process.platform,
): Promise<Launch> {
  const command = userShell(env);
  // Terminals on macOS start a login shell. Elsewhere the environment is already a login shell's.
  const args = platform === 'darwin' ? ['-l', ...given] : given;
  const dialect = platform === 'win32' ? undefined : dialectOf(command)?.name;
  if (dialect === 'fish') return { command, args: ['--init-command', FISH_HOOK, ...args] };
  if (dialect === 'zsh' && !args.includes('-f')) {
    await writeIfChanged(join(exchange.agentFolder, '.zshenv'), ZSH_ENV);
    return { command, args, env: { ZDOTDIR: exchange.agentFolder, RECTO_ZDOTDIR: env.ZDOTDIR ?? '' } };
  }
  if (dialect === 'bash' && !args.some((word) => BASH_OWN_FILES.test(word))) {
    const path = join(exchange.agentFolder, 'bashrc');
    await writeIfChanged(path, `${args.some(isLoginFlag) ? BASH_PROFILE : BASH_RC}\n${BASH_HOOK}\n`);
    return { command, args: ['--rcfile', path, ...args.filter((word) => !isLoginFlag(word))] };
  }
  return { command, args };
}
