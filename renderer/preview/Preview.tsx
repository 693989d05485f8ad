import './preview.css';
import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect, useState } from 'react';
import { create, useStore } from 'zustand';
import { act } from '../base/failures';
import { setPreviewInFront, shownPreview } from '../base/previews';
import { Button } from '../ui/Button';
import { inPlainSight } from '../ui/plain-sight';
import { useSteady } from '../ui/use-steady';
import { AddressBar } from './AddressBar';
import { Outcomes } from './Outcomes';
import { PreviewBar } from './PreviewBar';
import { PreviewController } from './preview-controller';
import { Question } from './Question';
import { Stage } from './Stage';

/** By the tab's id, the device's width that it is shown at. */
const useWidths = create<ReadonlyMap<string, number | undefined>>()(() => new Map());

function Offer({ id, url, isAlone }: { id: string; url: string; isAlone: boolean }): ReactElement {
  // An agent can replace its offer at any moment.
  const { ref, isSteady, ifSteady } = useSteady<HTMLSpanElement>(url);
  return (
    <div className={isAlone ? 'empty' : 'offer row'}>
      {isAlone && <h2>Preview this address?</h2>}
      <code className="selectable grow">{inPlainSight(url)}</code>
      {isAlone && <p>Nothing has been requested from it yet. Unlike a page, a preview can use the network.</p>}
      <span ref={ref} className="row">
        <Button label="Not now" onClick={() => act('previews.decline', { id })} />
        <Button
          kind="primary"
          label="Open preview"
          disabled={!isSteady}
          onClick={ifSteady(() => act('previews.agree', { id, url }))}
        />
      </span>
    </div>
  );
}

/** Says that what is on show is not the app's own page, and leads back to that. */
function Detour({ id, url, isPopUp }: { id: string; url: string; isPopUp: boolean }): ReactElement {
  const host = URL.parse(url)?.host;
  return (
    <div className="offer row" role="status">
      <span className="grow">
        {isPopUp ? `A pop-up${host ? ` from ${host}` : ''}` : `You are on ${host}, which is another site.`}
      </span>
      <Button
        label={isPopUp ? 'Close the pop-up' : 'Back to the app'}
        onClick={() => act('previewView.act', { id, action: 'endDetour' })}
      />
    </div>
  );
}

function Opened({ tab, url }: { tab: Tab; url: string }): ReactElement {
  const { id, preview } = tab;
  const [controller] = useState(() => new PreviewController(id, tab.checkout));
  const pageWidth = useWidths((all) => all.get(id));
  const { question, detour } = useStore(controller.store, ({ status }) => status);
  useEffect(() => controller.connect(), [controller]);
  useEffect(() => {
    shownPreview.commands = {
      comment: () => void controller.togglePicking(),
      focus: () => act('previewView.act', { id, action: 'focus' }),
    };
    return () => {
      shownPreview.commands = undefined;
    };
  }, [id, controller]);
  return (
    <>
      <AddressBar
        controller={controller}
        url={url}
        pageWidth={pageWidth}
        onWidth={(width) => useWidths.setState((all) => new Map(all).set(id, width), true)}
      />
      {preview?.offered && <Offer id={id} url={preview.offered} isAlone={false} />}
      {detour && <Detour id={id} {...detour} />}
      {question && <Question key={question.id} id={id} question={question} />}
      <Stage
        controller={controller}
        url={url}
        lostHost={tab.unreachable ? tab.host : undefined}
        reloadCount={preview?.reloadCount ?? 0}
        pageWidth={pageWidth}
      />
      <Outcomes tab={tab} controller={controller} />
      <PreviewBar tab={tab} controller={controller} />
    </>
  );
}

export function Preview({ tab }: { tab: Tab }): ReactElement {
  const { id, preview: { url, offered } = {} } = tab;
  // Or the session's first page would take its place.
  useEffect(() => setPreviewInFront(id, true), [id]);
  return (
    <section className="preview" aria-label="Preview">
      {url ? <Opened key={tab.checkout} tab={tab} url={url} /> : offered && <Offer id={id} url={offered} isAlone />}
    </section>
  );
}
