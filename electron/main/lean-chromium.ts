import { app } from 'electron';

/** The user may have started the app with this switch too, as for Wayland. */
function addToSwitch(name: string, value: string, separator: string): void {
  const given = app.commandLine.getSwitchValue(name);
  app.commandLine.appendSwitch(name, given ? value + separator + given : value);
}

/** Must run before the app is ready. */
export function keepChromiumLean(): void {
  // Unbounded, V8's young heap grows for minutes in a busy window, and is not given back.
  addToSwitch('js-flags', '--max-semi-space-size=4', ' ');
  // Only a preview uses the network. Elsewhere its process is worth the memory, since it may have a sandbox there.
  if (process.platform === 'linux') addToSwitch('enable-features', 'NetworkServiceInProcess2', ',');
}
