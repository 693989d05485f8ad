import './tasks-screen.css';
import type { Tab } from '@shared/app-state';
import { withHost } from '@shared/places';
import { isAgentTab } from '@shared/session';
import { Stage, type TaskView } from '@shared/task';
import { STAGE_NAMES, speakerOf, stageDetail } from '@shared/task-steps';
import type { ReactElement, ReactNode } from 'react';
import { absenceOf, useApp } from '../../base/app-store';
import { showFailure } from '../../base/failures';
import { CheckWords, PullRequestWords } from '../../base/outcomes';
import { useUnderWay } from '../../base/under-way';
import { leadOf } from '../../tasks/opening';
import { TaskRemarks } from '../../tasks/TaskRemarks';
import { Empty } from '../../ui/Empty';
import { formatAge, joinFacts, lastSegment } from '../../ui/format';
import { Guard } from '../../ui/Guard';
import { inPlainSight } from '../../ui/plain-sight';
import { labelOf, markOf, StageMark, StateMark } from '../../ui/StateMark';
import { useNow } from '../../ui/use-now';
import { showSession } from '../navigation';
import { ScreenHeading } from '../ScreenHeading';

interface RowProps {
  mark: ReactElement;
  title: string;
  since: string | null;
  facts: string;
  children: ReactNode;
  onOpen(): void;
}

function Row({ mark, title, since, facts, children, onOpen }: RowProps): ReactElement {
  const now = useNow();
  return (
    <button type="button" className="work-row" onClick={onOpen}>
      {mark}
      <b className="clip">{inPlainSight(title)}</b>
      <span className="dim">{since && formatAge(since, now)}</span>
      <span className="work-facts dim clip">{facts}</span>
      <span className="work-facts dim">{children}</span>
    </button>
  );
}

function placeName(dir: string): string {
  return withHost(lastSegment(dir), dir);
}

function TaskRow({ task }: { task: TaskView }): ReactElement {
  const { id, title, stage, since, agent, repository, added, removed } = task;
  const speaker = useApp(({ tabs }) => speakerOf(task, tabs));
  const absence = useApp((state) => absenceOf(state, task));
  const doing = useUnderWay((all) => all[id]);
  const open = async (): Promise<void> => {
    const session = stage === 'needs-you' && speaker ? speaker.id : await leadOf(task);
    if (session) showSession(session);
  };
  return (
    <Row
      {...{ title, since }}
      mark={<StageMark stage={stage} />}
      facts={joinFacts(placeName(repository), agent, added + removed > 0 && `+${added} −${removed}`)}
      onOpen={() => void open().catch(showFailure)}
    >
      {absence ? (
        <span className="bad">{absence}</span>
      ) : (
        <TaskRemarks task={task} detail={doing ? `${doing}…` : stageDetail(task, speaker)} />
      )}
    </Row>
  );
}

function SessionRow({ tab }: { tab: Tab }): ReactElement {
  const { id, title, since, agent, workspace, activity, check, pullRequest } = tab;
  return (
    <Row
      {...{ title, since }}
      mark={<StateMark state={markOf(tab)} />}
      facts={joinFacts(placeName(workspace), agent, labelOf(markOf(tab)))}
      onOpen={() => showSession(id)}
    >
      <span className="task-remarks">
        {activity && <span>{inPlainSight(activity)}</span>}
        {check && <CheckWords check={check} />}
        {pullRequest && <PullRequestWords pullRequest={pullRequest} />}
      </span>
    </Row>
  );
}

function Group({ name, children }: { name: string; children: ReactElement[] }): ReactElement | null {
  if (children.length === 0) return null;
  return (
    <section className="work-group" aria-label={name}>
      <h2 className="caption">{name}</h2>
      {children}
    </section>
  );
}

/** Every task by stage, and then each agent that no task's row leads to. */
export function TasksScreen(): ReactElement {
  const tasks = useApp((state) => state.tasks);
  const tabs = useApp((state) => state.tabs);
  const others = tabs.filter(
    (tab) => isAgentTab(tab) && !tab.isClosing && !tasks.some(({ leadId }) => leadId === tab.id),
  );
  return (
    <>
      <ScreenHeading title="Tasks" />
      <div className="scroller">
        {tasks.length + others.length === 0 && (
          <Empty title="No open tasks">A task is a prompt with a branch and a folder of its own.</Empty>
        )}
        {Stage.options.map((stage) => (
          <Group key={stage} name={STAGE_NAMES[stage]}>
            {tasks
              .filter((task) => task.stage === stage)
              .map((task) => (
                <Guard key={task.id} name="This task" shows={task}>
                  <TaskRow task={task} />
                </Guard>
              ))}
          </Group>
        ))}
        <Group name="Sessions">
          {others.map((tab) => (
            <SessionRow key={tab.id} tab={tab} />
          ))}
        </Group>
      </div>
    </>
  );
}
