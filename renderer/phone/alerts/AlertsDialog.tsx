import './alerts.css';
import { AlertChoice } from '@shared/phone-requests';
import { type ReactElement, useState } from 'react';
import { request } from '../../base/bridge';
import { Button } from '../../ui/Button';
import { closeDialog, Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Problem';
import { useAttempt } from '../../ui/use-attempt';
import { useLoaded } from '../../ui/use-loaded';

const NO_PUSH =
  'This browser has no alerts. On an iPhone or iPad, add Recto to the Home Screen, and pair it again from there.';

/** Call it straight from the user's tap, since Safari asks for the permission only then. */
async function subscribe(publicKey: string): Promise<AlertChoice['subscription']> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error('Notifications are not allowed for Recto. Allow them in the phone’s or the browser’s settings.');
  const { pushManager } = await navigator.serviceWorker.ready;
  // It may be for an earlier key of Recto's.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  return AlertChoice.shape.subscription.parse(subscription.toJSON());
}

export function AlertsDialog(): ReactElement {
  const [changes, setChanges] = useState(0);
  const { value, failure } = useLoaded(() => request('phone.alerts', undefined), [changes]);
  const { attempt, problem, setProblem } = useAttempt();
  const { publicKey, choice } = value ?? {};
  const choose = (next: () => Promise<AlertChoice | undefined>): void =>
    attempt(async () => {
      await request('phone.chooseAlerts', { choice: await next() });
      setProblem(undefined);
      setChanges((count) => count + 1);
    });
  const toggle = (): void =>
    choose(async () =>
      choice || !publicKey ? undefined : { subscription: await subscribe(publicKey), hasDetails: false },
    );
  const hasPush = 'PushManager' in window;
  return (
    <Dialog title="Alerts" className="alerts">
      <p className="dim">
        {hasPush
          ? 'They come only while you are away from the desk. They pass, encrypted, through this browser’s push service.'
          : NO_PUSH}
      </p>
      {hasPush && (
        <label className="row">
          <input type="checkbox" disabled={!value} checked={Boolean(choice)} onChange={toggle} />
          Alert this phone
        </label>
      )}
      {choice && (
        <label className="row">
          <input
            type="checkbox"
            checked={choice.hasDetails}
            onChange={() => choose(async () => ({ ...choice, hasDetails: !choice.hasDetails }))}
          />
          Say which task, and what it asks. That can put a command on the lock screen.
        </label>
      )}
      <Problem text={problem ?? failure ?? value?.problem} />
      <footer>
        <Button kind="primary" label="Done" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}
