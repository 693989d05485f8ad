import { CircleHelp, MessageSquarePlus, SquarePen } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { useStore } from 'zustand';
import { Picture } from '../answering/Picture';
import { keysOf } from '../base/commands';
import { useSpotIn } from '../base/spot-in-files';
import { CommentCard } from '../changes/CommentCard';
import { Empty } from '../ui/Empty';
import { formatCount } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { onFirstUse } from '../ui/on-first-use';
import { inPlainSight } from '../ui/plain-sight';
import type { FileReader } from './file-reader';
import type { ShownFile } from './open-file';
import { pictureOf } from './picture';

const FileLines = onFirstUse(async () => (await import('./FileLines')).FileLines);
const MarkdownFile = onFirstUse(async () => (await import('./MarkdownFile')).MarkdownFile);

/** Longer Markdown would hold up the window while it is laid out, so it is shown as its source. */
const MARKDOWN_CHARACTERS = 300_000;

interface Props {
  reader: FileReader;
  file: ShownFile;
  comments: FileReader['comments'];
}

function hasTwoForms({ content }: ShownFile): boolean {
  return content.kind === 'svg' || (content.kind === 'markdown' && content.text.length <= MARKDOWN_CHARACTERS);
}

function Heading({ reader, file, comments }: Props): ReactElement {
  const { checkout } = reader.controller;
  const showsSource = useSpotIn(checkout, (spot) => spot.showsSource);
  const hasLine = useSpotIn(checkout, (spot) => spot.selected !== undefined);
  const isLong = file.content.kind === 'markdown' && !hasTwoForms(file);
  return (
    <header className="viewer-heading row">
      <h3 className="clip selectable" title={file.path}>
        {inPlainSight(file.path)}
      </h3>
      <span className="grow dim clip">
        {comments.length > 0 && formatCount(comments.length, 'comment')} {isLong && 'too long to format'}
      </span>
      {hasTwoForms(file) && (
        <button type="button" className="chip" aria-pressed={showsSource} onClick={() => reader.toggleSource()}>
          Source
        </button>
      )}
      <IconButton
        label="Why is this line here?"
        icon={CircleHelp}
        disabled={!hasLine || reader.lines.length === 0}
        onClick={() => reader.askWhy()}
      />
      <IconButton label={`Comment on ${file.path}`} icon={MessageSquarePlus} onClick={() => reader.comment()} />
      <IconButton label="Open in editor" icon={SquarePen} onClick={() => reader.openInEditor()} />
    </header>
  );
}

/** An image, or why a file has no lines, under its comments. */
function WithoutLines({ reader, file: { path, content }, comments }: Props): ReactElement {
  const picture = useMemo(() => pictureOf(content), [content]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section ref={reader.attach} className="without-lines scroller" aria-label={path} tabIndex={0}>
      {comments.map(([id]) => (
        <CommentCard key={id} reader={reader} id={id} />
      ))}
      {picture ? (
        <Picture picture={picture} name={path} className="file-picture" />
      ) : content.kind === 'unshown' ? (
        <Empty title="This file cannot be shown">{inPlainSight(content.why)}</Empty>
      ) : (
        <Empty title="This file is empty" />
      )}
    </section>
  );
}

function Body(props: Props): ReactElement {
  const { reader, file, comments } = props;
  const { path, content } = file;
  const isFormatted = useSpotIn(reader.controller.checkout, (spot) => !spot.showsSource) && hasTwoForms(file);
  if (reader.lines.length === 0 || (isFormatted && content.kind === 'svg')) return <WithoutLines {...props} />;
  if (isFormatted && content.kind === 'markdown')
    return <MarkdownFile reader={reader} path={path} text={content.text} />;
  return <FileLines reader={reader} path={path} lines={reader.lines} comments={comments} />;
}

/** The open file. */
export function Viewer({ reader }: { reader: FileReader }): ReactElement {
  const { file, failure } = useStore(reader.openFile.store);
  const hasPath = useSpotIn(reader.controller.checkout, (spot) => spot.path !== undefined);
  // As text, so that typing in a comment draws no line again.
  const placed = useStore(reader.controller.store, () => JSON.stringify(reader.comments));
  const comments = useMemo((): FileReader['comments'] => JSON.parse(placed), [placed]);
  return (
    <div className="viewer column grow" tabIndex={-1} ref={(frame) => void Object.assign(reader, { frame })}>
      {failure && (
        <p className="view-note bad selectable" role="alert">
          {failure}
        </p>
      )}
      {file && <Heading reader={reader} file={file} comments={comments} />}
      {file && <Body key={file.path} reader={reader} file={file} comments={comments} />}
      {!hasPath && (
        <Empty title="No file is open">
          Pick one from the list, or type a few letters of its name in Go to file ({keysOf('go-to-file')}).
        </Empty>
      )}
    </div>
  );
}
