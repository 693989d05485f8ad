import type { PairedPhone } from '@shared/pairing';
import { PhoneSettings as Written } from '@shared/settings';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { formatAgo } from '../ui/format';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useNow } from '../ui/use-now';
import { SettingField } from './SettingField';
import { usePhones } from './use-phones';

/** Where Tailscale sends the user to turn on Serve or HTTPS for their tailnet. */
const CONSOLE_LINK = /https:\/\/(login|console)\.tailscale\.com\/\S+/;

function changeOf(change: Partial<Written>): { phone: Written } {
  const { data, error } = Written.safeParse({ ...useApp.getState().settings.phone, ...change });
  if (!data) throw new Error(`It ${error.issues[0]?.message}.`);
  return { phone: data };
}

/** An address is often typed without its scheme. */
function changeOfOrigin(text: string): { phone: Written } {
  const typed = text.trim();
  return changeOf({ origin: typed ? (typed.includes('://') ? typed : `https://${typed}`) : undefined });
}

function changeOfPort(text: string): { phone: Written } {
  if (!Written.shape.port.safeParse(Number(text)).success) throw new Error('Give a whole number from 1024 to 65535.');
  return changeOf({ port: Number(text) });
}

function PhoneRow({ phone: { id, name, isConnected, lastUsedAt, pairedAt } }: { phone: PairedPhone }): ReactElement {
  const now = useNow();
  const use = isConnected ? 'connected now' : `last used ${formatAgo(lastUsedAt, now)}`;
  return (
    <li className="row">
      <span className="grow clip">
        {inPlainSight(name)}{' '}
        <span className="dim">
          · {use} · paired {formatAgo(pairedAt, now)}
        </span>
      </span>
      <Button kind="link" label="Remove" onClick={() => act('phones.remove', { id })} />
    </li>
  );
}

function TailscaleWords({ words }: { words: string }): ReactElement {
  const [url] = CONSOLE_LINK.exec(words) ?? [];
  return (
    <>
      <output className="tailscale-words selectable" aria-label="What Tailscale says">
        {words}
      </output>
      {url && <Button label="Open that page" onClick={() => act('app.openLink', { url })} />}
    </>
  );
}

export function PhoneSettings({ onPair }: { onPair(): void }): ReactElement {
  const { enabled, port, origin = '', usesTailscale = false } = useApp((state) => state.settings.phone);
  const { origin: served, problem, tailscale, phones = [] } = usePhones() ?? {};
  const change = (choice: Partial<Written>): void => act('settings.change', changeOf(choice));
  return (
    <section aria-label="Phone">
      <h3 className="caption">Phone</h3>
      <label className="setting">
        Answer from a phone
        <input type="checkbox" checked={enabled} onChange={({ target }) => change({ enabled: target.checked })} />
      </label>
      {(tailscale || usesTailscale) && (
        <label className="setting">
          Serve it through Tailscale
          <input
            type="checkbox"
            checked={enabled && usesTailscale}
            onChange={({ target: { checked } }) => change({ enabled: enabled || checked, usesTailscale: checked })}
          />
        </label>
      )}
      {enabled && !usesTailscale && (
        <SettingField
          label="Your HTTPS proxy’s address"
          value={origin}
          placeholder={`http://localhost:${port}`}
          changeFor={changeOfOrigin}
        />
      )}
      {enabled && <SettingField label="Port on this computer" value={String(port)} changeFor={changeOfPort} />}
      <Problem text={problem} />
      {tailscale?.words && <TailscaleWords words={tailscale.words} />}
      {phones.length > 0 && (
        <ul className="paired-phones" aria-label="Paired phones">
          {phones.map((phone) => (
            <PhoneRow key={phone.id} phone={phone} />
          ))}
        </ul>
      )}
      <p className="row">
        <Button label="Pair a phone" disabled={!served} onClick={onPair} />
        {served && <span className="dim clip selectable">{served}</span>}
      </p>
    </section>
  );
}
