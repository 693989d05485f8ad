import { type ReactElement, useLayoutEffect, useState } from 'react';

export function Picture({
  picture,
  name,
  className,
}: {
  picture: Blob;
  name: string;
  className?: string;
}): ReactElement {
  const [url, setUrl] = useState<string>();
  useLayoutEffect(() => {
    const made = URL.createObjectURL(picture);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [picture]);
  return <img className={className} src={url} alt={name} draggable={false} />;
}
