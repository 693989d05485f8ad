import type { Pairing } from '@shared/pairing';
import { type ReactElement, useEffect, useEffectEvent } from 'react';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { onFirstUse } from '../ui/on-first-use';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useAttempt } from '../ui/use-attempt';
import { usePhones } from './use-phones';

const QrCode = onFirstUse(async () => (await import('./QrCode')).QrCode);

function Offer({ code, address }: Extract<Pairing, { step: 'offered' }>): ReactElement {
  return (
    <>
      <p className="dim">
        {address.startsWith('https:')
          ? 'Scan this with the phone, or open Recto there and type the code.'
          : 'This address works on this computer, or through ssh -L. For a phone, give your HTTPS proxy’s address in Settings.'}{' '}
        The code is good once, for two minutes.
      </p>
      <div className="pairing-offer">
        <QrCode text={address} />
        <output className="pairing-code selectable" aria-label="Pairing code">
          {code}
        </output>
      </div>
      <input
        className="field"
        aria-label="Pairing address"
        readOnly
        value={address}
        onFocus={({ target }) => target.select()}
      />
    </>
  );
}

function Step({ pairing }: { pairing: Pairing }): ReactElement {
  if (pairing.step === 'offered') return <Offer {...pairing} />;
  if (pairing.step === 'ended') return <Problem text={`${pairing.why} Nothing was paired.`} />;
  if (pairing.step === 'paired') return <p role="status">{inPlainSight(pairing.name)} is paired.</p>;
  return (
    <>
      <p className="dim">
        “{inPlainSight(pairing.name)}” has given the code. Confirm only if your phone shows these digits: it will be
        able to answer your agents, and to allow what they ask.
      </p>
      <output className="pairing-code" aria-label="Digits">
        {pairing.digits.slice(0, 3)} {pairing.digits.slice(3)}
      </output>
    </>
  );
}

export function PairDialog({ onClose }: { onClose(): void }): ReactElement {
  const { pairing } = usePhones() ?? {};
  const { attempt, problem, setProblem } = useAttempt();
  const offer = (): void => attempt(() => request('phones.offer', undefined).then(() => setProblem(undefined)));
  const offerAtFirst = useEffectEvent(offer);
  useEffect(() => {
    offerAtFirst();
    return () => act('phones.cancel', undefined);
  }, []);
  const isPaired = pairing?.step === 'paired';
  return (
    <Dialog title="Pair a phone" onDismiss={onClose}>
      {pairing && <Step pairing={pairing} />}
      <Problem text={problem} />
      <footer>
        <Button kind={isPaired ? 'primary' : 'plain'} label={isPaired ? 'Done' : 'Cancel'} onClick={onClose} />
        {pairing?.step === 'ended' && <Button kind="primary" label="New code" onClick={offer} />}
        {pairing?.step === 'matching' && (
          <Button
            kind="primary"
            label="Confirm"
            onClick={() => attempt(() => request('phones.confirm', { digits: pairing.digits }))}
          />
        )}
      </footer>
    </Dialog>
  );
}
