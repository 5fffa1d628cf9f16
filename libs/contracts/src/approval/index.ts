export * from './operations/approvals';
export * from './operations/notifications';
export * from './operations/proposal-states';
export * from './records/channel';
