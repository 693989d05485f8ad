import { ownedBy } from './calls';

export const timelineRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {});
