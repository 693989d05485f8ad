import { Camera } from 'lucide-react';
import type { ReactElement } from 'react';
import { FileButton } from '../ui/FileButton';

/** For this a phone offers its camera and its gallery. */
const IMAGE_TYPES = 'image/*';

/** For a viewer that has no pasting or dropping to speak of. */
export function PhotoButton({ disabled, onPick }: { disabled?: boolean; onPick(files: File[]): void }): ReactElement {
  return (
    <FileButton
      label="Add a photo"
      className="photo-button"
      icon={Camera}
      accept={IMAGE_TYPES}
      {...{ disabled, onPick }}
    />
  );
}
