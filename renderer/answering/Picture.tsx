import { type ReactElement, useLayoutEffect, useState } from 'react';
import { useLoaded } from '../ui/use-loaded';
import type { AnswerController } from './answer-controller';

export function Picture({
  picture,
  name,
  className,
}: {
  picture?: Blob;
  name: string;
  className?: string;
}): ReactElement {
  const [url, setUrl] = useState<string>();
  useLayoutEffect(() => {
    const made = picture && URL.createObjectURL(picture);
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [picture]);
  return <img className={className} src={url} alt={name} draggable={false} />;
}

/** An image of a draft or an answer. One whose file is gone shows as its name. */
export function StoredImage({
  controller,
  path,
  name,
}: {
  controller: Pick<AnswerController, 'readImage'>;
  path: string;
  name: string;
}): ReactElement {
  const { value } = useLoaded(async () => new Blob([new Uint8Array(await controller.readImage(path))]), [path]);
  return <Picture picture={value} name={name} />;
}
