import { app } from 'electron';

/** Unbounded, V8's young heap grows for minutes in a busy window, and is not given back. Must run before the app is ready. */
export function keepChromiumLean(): void {
  // The user may have started the app with flags of their own.
  const flags = `--max-semi-space-size=4 ${app.commandLine.getSwitchValue('js-flags')}`;
  app.commandLine.appendSwitch('js-flags', flags.trim());
}
