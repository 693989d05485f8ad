/** What a command line of `recto` can begin with, other than a folder. The app itself does not load those commands. */
export const COMMAND_WORDS: readonly string[] = [
  ...['-h', '--help', '-V', '--version'],
  ...['new', 'ls', 'screen', 'send', 'wait', 'close', 'pages', 'asks'],
  ...['tasks', 'changes', 'review', 'conflicts', 'handoff', 'check', 'why'],
  ...['history', 'usage', 'run', 'runs', 'workspace', 'hosts', 'home', 'serve', 'doctor', 'quit'],
];
