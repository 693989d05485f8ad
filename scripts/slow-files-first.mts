import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The files under e2e/ take up to minutes each. Started last, one would leave the other workers idle. */
export class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(moduleId.includes('/e2e/'));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}
