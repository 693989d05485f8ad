import type { RunSummary } from '@shared/run';
import { Ellipsis } from 'lucide-react';
import type { ReactElement } from 'react';
import { use, useEffect, useLayoutEffect, useRef } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { StillPageContext } from '../base/still-page';
import { Button } from '../ui/Button';
import { confirmFirst } from '../ui/Dialog';
import { formatClock, formatTime, joinFacts, shortenPath } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import { Problem } from '../ui/Problem';
import { useLoaded } from '../ui/use-loaded';
import { describeRun, openRun, useRuns } from './runs-store';
import { TimeLeft } from './TimeLeft';

/** Within this much of the end, the list keeps to the end as steps come. */
const FOLLOW_PIXELS = 80;

function Steps({ id }: { id: string }): ReactElement {
  const edition = useRuns((state) => state.edition);
  const { value, failure } = useLoaded(() => request('runs.progress', { id }), [id, edition]);
  const scroller = useRef<HTMLElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (value && isFollowing.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [value]);
  return (
    <section
      ref={scroller}
      className="run-steps scroller selectable"
      aria-label="Steps"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOW_PIXELS;
      }}
    >
      <Problem text={failure} />
      {value && <p className="run-prompt">{value.prompt}</p>}
      {value?.isCut && <p className="dim">Earlier steps are in the log.</p>}
      <ol>
        {value?.steps.map(({ at, text }, index) => (
          <li key={index}>
            <time className="dim">{formatClock(at)}</time>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function RunDetail({ run }: { run: RunSummary }): ReactElement {
  const { id, title, options, result, page, startedAt } = run;
  const homeFolder = useApp((state) => state.homeFolder);
  const StillPage = use(StillPageContext);
  const { label } = describeRun(run);
  const isFinished = Boolean(result);
  useEffect(() => {
    const markSeen = (): void => act('runs.markSeen', { id });
    if (!isFinished) return;
    if (document.hasFocus()) markSeen();
    window.addEventListener('focus', markSeen);
    return () => window.removeEventListener('focus', markSeen);
  }, [id, isFinished]);
  const remove = (): void =>
    confirmFirst('Remove this run?', 'Its prompt and log go. Its conversation and result stay in the history.', {
      label: 'Remove',
      run: () => act('runs.remove', { id }),
    });

  return (
    <section className="view-detail column" aria-label="Run">
      <header className="row">
        <div className="grow selectable">
          <h2 className="clip" title={title}>
            {title}
          </h2>
          <p className="dim clip">
            {joinFacts(label, options.agent, shortenPath(options.dir, homeFolder), formatTime(Date.parse(startedAt)))}
          </p>
        </div>
        {!result && <TimeLeft run={run} />}
        {!result && <Button label="Stop" onClick={() => act('runs.stop', { id })} />}
        {result?.conversationId && <Button kind="primary" label="Open as a tab" onClick={() => openRun(run)} />}
        <Menu align="end" trigger={<IconButton label="More for this run" icon={Ellipsis} />}>
          <MenuItem onSelect={() => act('runs.showLog', { id })}>Show the log</MenuItem>
          <MenuItem disabled={!result} onSelect={remove}>
            Remove…
          </MenuItem>
        </Menu>
      </header>
      {page && <StillPage page={page} revision={1} title="Result" />}
      {result && !page && <p className="view-note warn selectable">{result.error ?? result.text}</p>}
      <Steps id={id} />
    </section>
  );
}
