import type { PhonesStatus } from '@shared/pairing';
import { useEffect, useState } from 'react';
import { bridge, request } from '../base/bridge';
import { useLoaded } from '../ui/use-loaded';

export function usePhones(): PhonesStatus | undefined {
  const [changes, setChanges] = useState(0);
  useEffect(() => bridge.on('phones', () => setChanges((count) => count + 1)), []);
  return useLoaded(() => request('phones.status', undefined), [changes]).value;
}
