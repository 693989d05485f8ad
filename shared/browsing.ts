import { ownedBy } from './calls';

export const browsingRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {});
