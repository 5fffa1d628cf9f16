export * from './operations/history';
export * from './operations/activity';
export * from './operations/retention-and-export';
export * from './records/retention';
