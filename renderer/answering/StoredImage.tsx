import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';

interface Props {
  /** Differs whenever `read` would give another image. */
  id: string;
  name: string;
  read(): Promise<Uint8Array>;
}

export function StoredImage({ id, name, read }: Props): ReactElement {
  const [url, setUrl] = useState<string>();
  const load = useEffectEvent(read);
  useEffect(() => {
    if (!id) return;
    const made = load().then((bytes) => URL.createObjectURL(new Blob([new Uint8Array(bytes)])));
    // One whose file is gone shows as its name.
    made.then(setUrl, () => {});
    return () => void made.then(URL.revokeObjectURL, () => {});
  }, [id]);
  return <img src={url} alt={name} draggable={false} />;
}
