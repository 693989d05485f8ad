import '../changes/changes.css';
import './files.css';
import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect, useState } from 'react';
import { CheckoutFrame } from '../base/CheckoutFrame';
import { useSpotIn } from '../base/spot-in-files';
import { ReviewBar, takesImagesFor } from '../changes/ReviewBar';
import { useReview } from '../changes/reviews';
import { shownFiles } from './commands';
import { Finder } from './Finder';
import { FileReader } from './file-reader';
import { handleKey } from './keys';
import { Viewer } from './Viewer';

export function Files({ tab }: { tab: Tab }): ReactElement {
  const controller = useReview(tab);
  const [reader] = useState(() => new FileReader(controller));
  useEffect(() => {
    shownFiles.reader = reader;
    const stop = reader.openFile.connect();
    return () => {
      shownFiles.reader = undefined;
      stop();
    };
  }, [reader]);
  const jumpCount = useSpotIn(tab.checkout, (spot) => spot.jumpCount);
  useEffect(() => {
    // A path may be clicked in the terminal or the page beside this. The editor is then still one key away.
    if (document.activeElement?.matches('iframe, .xterm textarea')) reader.focus();
  }, [reader, jumpCount]);
  const keyboardHome = (): HTMLElement | null =>
    reader.spot.path === undefined
      ? (document.querySelector('.finder .file-rows') ?? reader.frame)
      : (reader.element ?? reader.frame);
  return (
    <CheckoutFrame
      view="files"
      bar={<ReviewBar tab={tab} controller={controller} />}
      keyboardHome={keyboardHome}
      onKeyDown={(event) => handleKey(reader, event)}
      onPointerDown={({ target }) => target === document.activeElement || controller.set({ replying: undefined })}
      {...takesImagesFor(controller)}
    >
      <div className="files-body">
        <Finder tab={tab} reader={reader} />
        <Viewer reader={reader} />
      </div>
    </CheckoutFrame>
  );
}
