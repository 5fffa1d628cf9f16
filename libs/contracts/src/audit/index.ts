export * from './operations/history';
export * from './operations/record';
export * from './operations/record-keeping';
export * from './records/retention';
