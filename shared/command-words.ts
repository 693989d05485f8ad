/** The commands of `recto`, by the code that has them. A command starts sooner for loading only its own group. */
export const COMMAND_GROUPS = {
  sessions: ['new', 'ls', 'hosts', 'asks', 'screen', 'send', 'wait', 'close', 'pages'],
  tasks: ['tasks'],
  review: ['changes', 'review', 'conflicts', 'handoff'],
  check: ['check'],
  why: ['why'],
  history: ['history'],
  usage: ['usage'],
  runs: ['run', 'runs'],
  workspace: ['workspace'],
  home: ['home'],
  app: ['serve', 'doctor', 'quit'],
};

export const VERSION_WORDS: readonly string[] = ['-V', '--version'];

/** What a command line of `recto` can begin with, other than a folder. */
export const COMMAND_WORDS: readonly string[] = [
  '-h',
  '--help',
  ...VERSION_WORDS,
  ...Object.values(COMMAND_GROUPS).flat(),
];
