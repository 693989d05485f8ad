/** The issues and pull requests that a task can start from. */
export class Topics {
  constructor(readonly parts: object) {}
}
