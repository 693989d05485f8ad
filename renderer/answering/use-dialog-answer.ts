import type { Seen, Target } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { type RefObject, useEffect, useRef, useState } from 'react';
import { showFailure } from '../base/failures';
import { closeDialog } from '../ui/Dialog';
import { AnswerController } from './answer-controller';
import { sendFrom } from './Recipient';

interface DialogAnswer {
  controller: AnswerController;
  replyRef: RefObject<HTMLTextAreaElement | null>;
  onSend(): void;
}

/** An answer bar's state in a dialog, which closes once the answer has gone. `seen` is given who gets it. */
export function useDialogAnswer(tab: Tab, target: Target, seen: (to: string) => Seen): DialogAnswer {
  const [controller] = useState(() => new AnswerController(target, {}));
  const replyRef = useRef<HTMLTextAreaElement>(null);
  useEffect(() => controller.connect(), [controller]);
  const send = async (to: string): Promise<boolean> => {
    const isTaken = await controller.send(() => seen(to));
    if (isTaken) closeDialog();
    // Choosing who gets it has taken this dialog's place.
    else if (!replyRef.current) showFailure(controller.state.refusal);
    return isTaken;
  };
  return { controller, replyRef, onSend: () => sendFrom(tab, send) };
}
