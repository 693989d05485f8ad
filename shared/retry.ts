import { ownedBy } from './calls';

export const retryRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {});
