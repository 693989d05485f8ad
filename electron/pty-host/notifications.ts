import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import type { Terminal } from '@xterm/headless';

function joined(title: string, body: string): string {
  return [title, body].filter(Boolean).join(': ');
}

/** Calls `notify` with the words of each notification, in iTerm2's form (OSC 9), rxvt's (777) or kitty's (99). */
export function watchNotifications({ parser }: Terminal, notify: (text: string) => void): void {
  parser.registerOscHandler(9, (text) => {
    // Notifications that start with a number are progress reports and the like.
    if (!/^\d+(;|$)/.test(text)) notify(text);
    return true;
  });
  parser.registerOscHandler(777, (data) => {
    const [command, title = '', ...body] = data.split(';');
    if (command === 'notify') notify(joined(title, body.join(';')));
    return true;
  });

  // Kitty's may come in parts with the same id, each but the last marked `d=0`.
  let pending: { id?: string; title: string; body: string } | undefined;
  parser.registerOscHandler(99, (data) => {
    const [metadata = '', payload = ''] = data.split(/;(.*)/s);
    const field = (key: string): string | undefined => new RegExp(`(?:^|:)${key}=([^:]*)`).exec(metadata)?.[1];
    const [id, part = 'title'] = [field('i'), field('p')];
    if (!pending || pending.id !== id) pending = { id, title: '', body: '' };
    if (part === 'title' || part === 'body') {
      const text = field('e') === '1' ? Buffer.from(payload, 'base64').toString() : payload;
      pending[part] = (pending[part] + text).slice(0, TERMINAL_LIMITS.reportedCharacters);
    }
    if (field('d') === '0') return true;
    // A query, or a request to close a notification, has no words.
    const text = joined(pending.title, pending.body);
    pending = undefined;
    if (text) notify(text);
    return true;
  });
}
