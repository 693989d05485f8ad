import { splitPlace } from '@shared/places';
import type { RunSummary } from '@shared/run';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { formatAge, joinFacts, lastSegment } from '../ui/format';
import { faultBlock, Guard } from '../ui/Guard';
import { RowList } from '../ui/RowList';
import { StateMark } from '../ui/StateMark';
import { useLoaded } from '../ui/use-loaded';
import { useNow } from '../ui/use-now';
import { View } from '../ui/View';
import { RunDetail } from './RunDetail';
import { describeRun, openRun, showRun, useRuns } from './runs-store';
import './runs.css';

function RunRow({ run, now }: { run: RunSummary; now: number }): ReactElement {
  const { label, mark } = describeRun(run);
  const { agent, dir } = run.options;
  return (
    <>
      <p className="row">
        <StateMark state={mark} />
        <span className="grow clip">{run.title}</span>
        <time className="dim">{formatAge(run.startedAt, now)}</time>
      </p>
      <p className="dim clip">{joinFacts(label, agent, splitPlace(dir).host, lastSegment(dir))}</p>
    </>
  );
}

export function RunsView(): ReactElement {
  const { selectedId, edition } = useRuns();
  const now = useNow();
  const { value: runs, failure } = useLoaded(() => request('runs.list', undefined), [edition]);
  const selected = runs?.find(({ id }) => id === selectedId) ?? runs?.[0];

  const nothing = (): ReactElement => {
    if (failure)
      return (
        <Empty title="The runs cannot be read" isFailure>
          {failure}
        </Empty>
      );
    if (!runs) return <Empty title="Reading…" />;
    return (
      <Empty title="No runs yet">
        A run gives an agent one prompt and a time limit, and goes on without you or this window. Its result comes to
        the inbox.
      </Empty>
    );
  };
  return (
    <View label="Runs" onClose={() => showView('tabs')}>
      <div className="view-side column">
        <header>
          <Button label="New run…" onClick={() => runCommand('new-run')} />
        </header>
        {runs?.length ? (
          <RowList
            label="Runs"
            items={runs}
            selected={selected}
            keyOf={({ id }) => id}
            onSelect={({ id }) => showRun(id)}
            actions={{ enter: openRun }}
          >
            {(run) => <RunRow run={run} now={now} />}
          </RowList>
        ) : (
          nothing()
        )}
      </div>
      {selected ? (
        <Guard key={selected.id} name="This run" shows={selected} fallback={faultBlock}>
          <RunDetail run={selected} />
        </Guard>
      ) : (
        <div className="view-detail" />
      )}
    </View>
  );
}
