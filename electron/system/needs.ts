/** The parts that a class is made with, for a group of parts to ask for all that its members need. */
export type Needs<Part extends abstract new (...args: never[]) => unknown> = ConstructorParameters<Part>[0];
