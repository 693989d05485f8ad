// An issue or a pull request that a task starts from.

export const topicRequests = {};
