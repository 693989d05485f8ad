import { type ReactElement, useEffect, useState } from 'react';
import { FindBar, type FindResult } from '../ui/FindBar';
import type { FrameLink } from './frame-link';
import { useShownPage } from './shown-page';

export function PageFind({ link }: { link: FrameLink }): ReactElement | null {
  const request = useShownPage((state) => state.findRequest);
  const [result, setResult] = useState<FindResult>();
  useEffect(() => link.on('found', setResult), [link]);
  if (!request) return null;
  const close = (): void => {
    link.tell({ type: 'find', text: '', step: 0 });
    useShownPage.setState({ findRequest: 0 });
    link.frame?.focus();
  };
  return (
    <FindBar
      label="Find in page"
      result={result}
      request={request}
      onFind={(text, step) => link.tell({ type: 'find', text, step })}
      onClose={close}
    />
  );
}
