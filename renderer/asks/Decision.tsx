import type { Tab } from '@shared/app-state';
import type { AskDetails, OpenAsk } from '@shared/ask';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { isPhone, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { useIsReachable } from '../base/reachable';
import { useUnsent } from '../base/unsent';
import { returnKeyboard } from '../base/view';
import { Button } from '../ui/Button';
import { formatCount, joinFacts } from '../ui/format';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useSteady } from '../ui/use-steady';
import { reasonKey, withReasons } from './reasons';

function isOpen({ sessionId, id }: OpenAsk): boolean {
  return useApp.getState().tabs.some((tab) => tab.id === sessionId && tab.asks.some((ask) => ask.id === id));
}

/** A permission's buttons, for the details that its card shows. While they are held they can still take the keyboard. */
export function Decision({ tab, ask, shown }: { tab: Tab; ask: OpenAsk; shown: AskDetails }): ReactElement {
  const [{ id: askId, choices, alsoRefuses = 0 }, { digest, canOnlyBeDenied }] = [ask, shown];
  const [reason, setReason] = useUnsent(reasonKey(ask));
  const [isSending, setSending] = useState(false);
  const [problem, setProblem] = useState<string>();
  const isReachable = useIsReachable();
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(`${askId} ${digest} ${alsoRefuses} ${isReachable}`);
  const decide = (isAllowed: boolean, choice?: string): ReturnType<typeof ifSteady> =>
    ifSteady(() => {
      if (isSending) return;
      setSending(true);
      returnKeyboard();
      const answered = !isAllowed && alsoRefuses > 0 ? tab.asks.filter(({ kind }) => kind === 'permission') : [ask];
      withReasons(answered, (words) =>
        request('asks.decide', { id: tab.id, askId, isAllowed, choice, reason: words, digest }),
      )
        // If the card has gone meanwhile, the user must still hear that their click did nothing.
        .catch((error: unknown) => (isOpen(ask) ? setProblem(messageOf(error)) : showFailure(error)))
        .finally(() => setSending(false));
    });
  const isHeld = !isSteady || isSending || !isReachable;
  const lasting = isPhone ? [] : choices;
  return (
    <div ref={ref} className="ask-decision">
      <div className="row">
        <input
          className="field grow"
          aria-label="Reason"
          placeholder="Reason, if you deny"
          maxLength={LIMITS.fieldCharacters}
          value={reason}
          onChange={({ target }) => setReason(target.value)}
          onKeyDown={(event) =>
            event.key === 'Enter' && !event.nativeEvent.isComposing && reason && decide(false)(event)
          }
        />
        <Button label="Deny" aria-disabled={isHeld} onClick={decide(false)} />
        <Button kind="primary" label="Allow" disabled={canOnlyBeDenied} aria-disabled={isHeld} onClick={decide(true)} />
      </div>
      <Problem text={problem} />
      {reason && <p className="dim">Only Deny sends your reason.</p>}
      {alsoRefuses > 0 && <p className="caution">Deny also refuses its {formatCount(alsoRefuses, 'other request')}.</p>}
      {lasting.map(({ id, label, effect }) => (
        <p key={id} className="row lasting">
          <span className="grow dim">{inPlainSight(joinFacts(label, !label.includes(effect ?? '') && effect))}</span>
          <Button
            label="Don’t ask again"
            title={label}
            disabled={canOnlyBeDenied}
            aria-disabled={isHeld}
            onClick={decide(true, id)}
          />
        </p>
      ))}
    </div>
  );
}
