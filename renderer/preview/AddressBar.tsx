import { messageOf } from '@shared/errors';
import { ArrowLeft, Ellipsis, MessageSquarePlus, RotateCw, Smartphone, Tablet } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { type PreviewController, takesComments } from './preview-controller';

const DEVICES = [
  { label: 'Phone width', icon: Smartphone, width: 390 },
  { label: 'Tablet width', icon: Tablet, width: 768 },
];

interface Props {
  controller: PreviewController;
  url: string;
  pageWidth?: number;
  onWidth(width: number | undefined): void;
}

export function AddressBar({ controller, url, pageWidth, onWidth }: Props): ReactElement {
  const { id } = controller;
  const status = useStore(controller.store, (state) => state.status);
  const shownUrl = status.detour?.url ?? url;
  const isPicking = useStore(controller.store, (state) => state.frozen !== undefined);
  const [typed, setTyped] = useState<string>();
  const onView = (action: 'back' | 'reload' | 'devTools') => (): void => {
    controller.tidyComments();
    act('previewView.act', { id, action });
  };
  const go = async (text: string): Promise<void> => {
    controller.tidyComments();
    try {
      await request('previews.open', { id, url: /^[/?#]/.test(text) ? new URL(text, url).href : text });
      setTyped(undefined);
      controller.set({ refusal: undefined });
    } catch (error) {
      controller.set({ refusal: messageOf(error) });
    }
  };
  const onKeyDown = ({ key, nativeEvent }: KeyboardEvent): void => {
    if (key === 'Escape') setTyped(undefined);
    if (key === 'Enter' && !nativeEvent.isComposing) void go((typed ?? shownUrl).trim());
  };
  return (
    <div className="address-bar">
      <IconButton label="Back" icon={ArrowLeft} disabled={!status.canGoBack} data-repeats onClick={onView('back')} />
      <IconButton label="Reload" icon={RotateCw} onClick={onView('reload')} />
      <input
        className="field grow"
        aria-label="Address"
        value={typed ?? shownUrl}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={onKeyDown}
      />
      {DEVICES.map(({ label, icon, width }) => (
        <IconButton
          key={width}
          label={label}
          icon={icon}
          aria-pressed={pageWidth === width}
          onClick={() => onWidth(pageWidth === width ? undefined : width)}
        />
      ))}
      <IconButton
        className="pick"
        label="Comment on an element or region"
        icon={MessageSquarePlus}
        aria-pressed={isPicking}
        disabled={!takesComments(status)}
        onClick={() => void controller.togglePicking()}
      />
      <Menu trigger={<IconButton label="More for the preview" icon={Ellipsis} />} align="end">
        <MenuItem onSelect={() => act('app.openLink', { id, url })}>Open in browser</MenuItem>
        <MenuItem onSelect={onView('devTools')}>DevTools</MenuItem>
        <MenuSeparator />
        <MenuItem onSelect={() => act('previews.close', { id })}>Close the preview</MenuItem>
      </Menu>
    </div>
  );
}
