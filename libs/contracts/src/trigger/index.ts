export * from './operations/triggers';
export * from './operations/workflows';
export * from './records/trigger';
