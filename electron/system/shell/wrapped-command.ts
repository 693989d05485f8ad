import type { Environment } from '../processes/environment';
import type { Wrapper } from './user-shell';

export interface Command {
  file: string;
  args: string[];
  env: Environment;
}

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const SHELL_OWN = ['_', 'PWD', 'OLDPWD', 'SHLVL'];
/** The script holds the values of variables. It goes in a variable too, because any user can read a command line. */
const SCRIPT_VARIABLE = 'RECTO_SCRIPT';
/** Start-up files get no terminal, as when they were first read: they then print nothing, and ask nothing. */
const KEEP_STREAMS = 'exec "$@" 7<&0 8>&1 9>&2 </dev/null >/dev/null 2>&1';

/** Calls an alias or function in the user's shell, in `cwd` and with exactly `env`, whatever its start-up files set. */
export function wrappedCommand(
  { start, dialect, variables }: Wrapper,
  [name, ...args]: string[],
  env: Environment,
  cwd: string,
): Command {
  const isOurs = (variable: string): boolean => VARIABLE_NAME.test(variable) && !SHELL_OWN.includes(variable);
  const unwanted = [...variables, SCRIPT_VARIABLE].filter((variable) => !Object.hasOwn(env, variable));
  const script = [
    dialect.tolerate,
    `builtin cd ${dialect.quote(cwd)}`,
    ...unwanted.filter(isOurs).map(dialect.unset),
    ...Object.entries(env).flatMap(([variable, value]) => (isOurs(variable) ? dialect.set(variable, value) : [])),
  ];
  // The name stays bare, or it would not be taken for an alias.
  const call = dialect.runOnKeptStreams([name, ...args.map(dialect.quote)].join(' '));
  return {
    file: '/bin/sh',
    args: ['-c', KEEP_STREAMS, 'sh', start.file, ...start.flags, `eval "$${SCRIPT_VARIABLE}"\n${call}`],
    // Ours are there from the start, since a session's processes are found by one of them.
    env: { ...rectoVariables(env), ...start.env, [SCRIPT_VARIABLE]: script.join('\n') },
  };
}

function rectoVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('RECTO_')));
}
