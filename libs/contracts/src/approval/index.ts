export * from './operations/approvals';
export * from './operations/notifications';
export * from './records/channel';
