import { type ReactElement, useState } from 'react';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { pairWith } from './pairing';

/** Kept outside the form, which goes while a code is being tried. */
let typed = '';

export function PairScreen({ why }: { why?: string }): ReactElement {
  const [code, setCode] = useState(typed);
  return (
    <form
      className="whole-screen"
      onSubmit={(event) => {
        event.preventDefault();
        typed = code;
        pairWith(code);
      }}
    >
      <h1>Pair with Recto</h1>
      <p className="dim">
        In Recto’s settings on your computer, choose “Pair a phone”. Scan its QR code, or type its code here.
      </p>
      <input
        className="field code"
        aria-label="Pairing code"
        placeholder="XXXX-XXXX"
        autoCapitalize="characters"
        autoComplete="off"
        spellCheck={false}
        value={code}
        onChange={({ target }) => setCode(target.value)}
      />
      <Problem text={why} />
      <Button kind="primary" type="submit" label="Pair" disabled={!code.trim()} />
    </form>
  );
}

export function DigitsScreen({ digits }: { digits: string }): ReactElement {
  return (
    <div className="whole-screen">
      <h1>Match these digits</h1>
      <output className="code" aria-label="Digits">
        {digits.slice(0, 3)} {digits.slice(3)}
      </output>
      <p className="dim">If your computer shows the same, press Confirm there.</p>
    </div>
  );
}
