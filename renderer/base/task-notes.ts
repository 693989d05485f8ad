import { create } from 'zustand';
import type { Choice } from '../ui/Dialog';

/** Long enough to read a note and to reach its button. */
const PASSING_MS = 30_000;

/** What came of something that the user did to a task. */
export interface TaskNote {
  /** A later note with the same key takes its place. */
  key: string;
  text: string;
  /** One for each task, when the note is about several. */
  lines?: { key: string; text: string; isFailure?: boolean; choice?: Choice }[];
  isFailure?: boolean;
  choice?: Choice;
}

export const useTaskNotes = create<TaskNote[]>()(() => []);

export function dismissNote(key: string): void {
  useTaskNotes.setState((notes) => notes.filter((note) => note.key !== key), true);
}

export function showNote(note: TaskNote): void {
  useTaskNotes.setState((notes) => {
    const at = notes.findIndex(({ key }) => key === note.key);
    return at < 0 ? [...notes, note] : notes.with(at, note);
  }, true);
}

/** For good news, which goes by itself. */
export function showPassingNote(note: TaskNote): void {
  showNote(note);
  setTimeout(() => useTaskNotes.getState().includes(note) && dismissNote(note.key), PASSING_MS);
}

/** Takes a line's button away once it has been used. A note with nothing left to do or to know of goes. */
export function spendChoice(noteKey: string, lineKey: string): void {
  const note = useTaskNotes.getState().find(({ key }) => key === noteKey);
  const lines = note?.lines?.map((line) => (line.key === lineKey ? { ...line, choice: undefined } : line));
  if (note && lines?.some(({ choice, isFailure }) => choice || isFailure)) showNote({ ...note, lines });
  else dismissNote(noteKey);
}
