import type { OpenAsk } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { useUnsent } from '../base/unsent';
import { returnKeyboard } from '../base/view';
import { Button } from '../ui/Button';
import { formatCount, joinFacts } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { useSteady } from '../ui/use-steady';

/** A permission's buttons. `digest` names what its card shows. */
export function Decision({ ask, digest }: { ask: OpenAsk; digest: string }): ReactElement {
  const { id: askId, sessionId, choices, alsoRefuses = 0 } = ask;
  const [reason, setReason] = useUnsent(`reason ${sessionId} ${askId}`);
  const [isSending, setSending] = useState(false);
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(`${askId} ${digest} ${alsoRefuses}`);
  const decide = (isAllowed: boolean, choice?: string): (() => void) =>
    ifSteady(() => {
      setSending(true);
      returnKeyboard();
      request('asks.decide', { id: sessionId, askId, isAllowed, choice, reason, digest })
        .then(() => setReason(''), showFailure)
        .finally(() => setSending(false));
    });
  const isHeld = !isSteady || isSending;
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
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && reason && decide(false)()}
        />
        <Button label="Deny" disabled={isHeld} onClick={decide(false)} />
        <Button kind="primary" label="Allow" disabled={isHeld} onClick={decide(true)} />
      </div>
      {reason && <p className="dim">Only Deny sends your reason.</p>}
      {alsoRefuses > 0 && <p className="warn">Deny also refuses its {formatCount(alsoRefuses, 'other request')}.</p>}
      {choices.map(({ id, label, effect }) => (
        <p key={id} className="row lasting">
          <span className="grow dim">{inPlainSight(joinFacts(label, !label.includes(effect ?? '') && effect))}</span>
          <Button label="Don’t ask again" title={label} disabled={isHeld} onClick={decide(true, id)} />
        </p>
      ))}
    </div>
  );
}
