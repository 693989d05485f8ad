import { ownedBy } from './calls';

export const originRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {});
