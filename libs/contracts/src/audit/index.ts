export * from './operations/activity';
export * from './operations/audit-log';
export * from './operations/exports';
export * from './operations/history';
export * from './operations/retention';
export * from './records/retention';
