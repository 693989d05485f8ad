import { Camera } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { IconButton } from '../ui/IconButton';

/** For this a phone offers its camera and its gallery. */
const IMAGE_TYPES = 'image/*';

/** For a viewer that has no pasting or dropping to speak of. */
export function PhotoButton({ disabled, onPick }: { disabled?: boolean; onPick(files: File[]): void }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        label="Add a photo"
        className="photo-button"
        icon={Camera}
        disabled={disabled}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        accept={IMAGE_TYPES}
        multiple
        hidden
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // Or the same photo could not be chosen again.
          target.value = '';
        }}
      />
    </>
  );
}
