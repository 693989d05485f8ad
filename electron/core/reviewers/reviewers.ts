/** What other people have written on each checkout's pull request. */
export class Reviewers {
  constructor(readonly parts: object) {}
}
