import { ShieldOff } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';

const EXPLANATION =
  'Recto was started with --no-sandbox, as root and some AppImages must be. A page that exploits a fault in Chromium could then act as you. "recto doctor" says how to mend it.';

/** Stays in view for as long as pages run without Chromium's sandbox. */
export function SandboxWarning(): ReactElement | null {
  const [isSandboxed, setSandboxed] = useState(true);
  useEffect(() => void request('app.isSandboxed', undefined).then(setSandboxed, showFailure), []);
  if (isSandboxed) return null;
  return (
    <span className="chip caution" role="note" title={EXPLANATION}>
      <ShieldOff size={12} aria-hidden />
      No sandbox
    </span>
  );
}
