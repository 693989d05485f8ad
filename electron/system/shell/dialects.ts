import { basename } from 'node:path';

/** How to say a few things in one shell's language. */
export interface Dialect {
  name: 'bash' | 'zsh' | 'fish';
  quote(word: string): string;
  /** Undoes the options of a start-up file under which one failing hook would end the script. */
  tolerate: string;
  /** What the shell does before each prompt. direnv, mise and the like set a folder's variables there. */
  promptHooks: string;
  /** Prints the alias or function of this name, if there is one. */
  define(name: string): string;
  set(name: string, value: string): string;
  unset(name: string): string;
  /** Runs a line with descriptors 7, 8 and 9 as its standard streams, and with no job control. */
  runOnKeptStreams(line: string): string;
}

/** Always in quotes: zsh expands a global alias in any bare word. */
function quoteForSh(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function quoteForFish(word: string): string {
  return `'${word.replace(/['\\]/g, '\\$&')}'`;
}

const shLike: Omit<Dialect, 'name' | 'promptHooks' | 'define'> = {
  quote: quoteForSh,
  tolerate: 'set +eu',
  // In an eval, so that a read-only variable fails alone.
  set: (name, value) => `eval ${quoteForSh(`export ${name}=${quoteForSh(value)}`)}`,
  unset: (name) => `eval 'unset ${name}'`,
  runOnKeptStreams: (line) => `set +m\nexec <&7 >&8 2>&9 7<&- 8>&- 9>&-\n${line}`,
};

const DIALECTS: Dialect[] = [
  {
    ...shLike,
    name: 'bash',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is bash.
    promptHooks: 'for recto_hook in "${PROMPT_COMMAND[@]}"; do eval "$recto_hook"; done',
    define: (name) => `alias ${quoteForSh(name)}; declare -f ${quoteForSh(name)}`,
  },
  {
    ...shLike,
    name: 'zsh',
    promptHooks: 'for recto_hook in precmd $precmd_functions; do functions $recto_hook >/dev/null && $recto_hook; done',
    define: (name) => `alias ${quoteForSh(name)}; functions ${quoteForSh(name)}`,
  },
  {
    name: 'fish',
    quote: quoteForFish,
    tolerate: '',
    promptHooks: 'emit fish_prompt',
    define: (name) => `functions -q ${quoteForFish(name)}; and functions ${quoteForFish(name)}`,
    set: (name, value) => `eval ${quoteForFish(`set -gx ${name} ${quoteForFish(value)}`)}`,
    unset: (name) => `eval 'set -eg ${name}'`,
    runOnKeptStreams: (line) => `status job-control none\nbegin\n${line}\nend <&7 >&8 2>&9`,
  },
];

/** Undefined for a shell whose language we don't speak, such as csh or nu. */
export function dialectOf(shell: string): Dialect | undefined {
  return DIALECTS.find(({ name }) => basename(shell).startsWith(name));
}
