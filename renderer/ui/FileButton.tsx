import { type ComponentProps, type ReactElement, useRef } from 'react';
import { IconButton } from './IconButton';

interface Props extends ComponentProps<typeof IconButton> {
  accept?: string;
  onPick(files: File[]): void;
}

/** Opens the system's chooser of files. */
export function FileButton({ accept, onPick, ...button }: Props): ReactElement {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton {...button} onClick={() => chooser.current?.click()} />
      <input
        ref={chooser}
        type="file"
        accept={accept}
        multiple
        hidden
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // Or the same file could not be chosen again.
          target.value = '';
        }}
      />
    </>
  );
}
