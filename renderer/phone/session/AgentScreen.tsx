import type { Tab } from '@shared/app-state';
import { ScreenKey } from '@shared/screen-keys';
import { type ReactElement, type ReactNode, useState } from 'react';
import { request } from '../../base/bridge';
import { useIsReachable } from '../../base/reachable';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Problem } from '../../ui/Problem';
import { useAttempt } from '../../ui/use-attempt';
import { useHasStood } from '../../ui/use-steady';
import { useAgentScreen } from './use-agent-screen';

const KEYS: Record<ScreenKey, { name: string; sign?: string }> = {
  escape: { name: 'Escape' },
  tab: { name: 'Tab' },
  space: { name: 'Space' },
  enter: { name: 'Enter' },
  left: { name: 'Left', sign: '←' },
  up: { name: 'Up', sign: '↑' },
  down: { name: 'Down', sign: '↓' },
  right: { name: 'Right', sign: '→' },
};

/** A terminal is much wider than a phone, so its rules and its padding are shortened, and the rest wraps. */
function narrowed(lines: string[]): string {
  return lines
    .map((line) =>
      line
        .trimEnd()
        .replace(/([─━═╌▀▄])\1{32,}/g, (rule) => rule.slice(0, 32))
        .replace(/ {12,}/g, '    '),
    )
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '');
}

/** The agent's screen as text, with keys while it shows a dialog that has no card. */
export function AgentScreen({ tab, children }: { tab: Tab; children: ReactNode }): ReactElement {
  const [presses, setPresses] = useState(0);
  const { screen, failure } = useAgentScreen(tab, presses);
  const { attempt, isBusy, problem, setProblem } = useAttempt();
  const { digest = '', lines = [], keys = [] } = screen ?? {};
  // A tap that was on its way was meant for the screen before.
  const hasBeenSeen = useHasStood(digest, false);
  const canPress = useIsReachable() && hasBeenSeen && !isBusy;
  const press = (key: ScreenKey): void => {
    setProblem(undefined);
    attempt(() =>
      request('sessions.pressKey', { id: tab.id, key, shown: digest }).finally(() => setPresses((count) => count + 1)),
    );
  };
  return (
    <div className="checkout-view column">
      {failure ? (
        <Empty title="No screen to show">{failure}</Empty>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
        <section className="agent-screen scroller selectable" aria-label="Screen" tabIndex={0}>
          <pre>{narrowed(lines)}</pre>
        </section>
      )}
      {children}
      {keys.length > 0 && (
        <fieldset className="screen-keys" aria-label="Keys">
          <Problem text={problem} />
          {ScreenKey.options.map((key) => (
            <Button
              key={key}
              label={KEYS[key].sign ?? KEYS[key].name}
              aria-label={KEYS[key].name}
              disabled={!canPress || !keys.includes(key)}
              onClick={() => press(key)}
            />
          ))}
        </fieldset>
      )}
    </div>
  );
}
