// Comparing the tasks that were started from one prompt.
export const attemptRequests = {};
