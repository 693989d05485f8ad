import './attachments.css';
import type { Attachment } from '@shared/composer';
import { FileText, Image, Paperclip, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { FileButton } from './FileButton';
import { IconButton } from './IconButton';

interface ListProps<Item> {
  attachments: Item[];
  /** Is given those that are left after one was removed. */
  onChange(attachments: Item[]): void;
}

export function AttachmentList<Item extends Attachment>({
  attachments,
  onChange,
}: ListProps<Item>): ReactElement | null {
  if (attachments.length === 0) return null;
  return (
    <ul className="attachments" aria-label="Attachments">
      {attachments.map((attachment) => {
        const { path, name } = attachment;
        const Icon = path.endsWith('.txt') ? FileText : Image;
        return (
          <li key={path} className="row">
            <Icon size={13} className="dim" aria-hidden />
            <span className="clip">{name}</span>
            <IconButton
              label={`Remove ${name}`}
              icon={X}
              onClick={() => onChange(attachments.filter((each) => each !== attachment))}
            />
          </li>
        );
      })}
    </ul>
  );
}

export function AttachButton({ onPick }: { onPick(files: File[]): void }): ReactElement {
  return <FileButton className="attach" label="Attach files" icon={Paperclip} onPick={onPick} />;
}
