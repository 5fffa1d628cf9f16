export * from './app';
export * from './operations/apps';
export * from './operations/autonomy';
export * from './operations/policy';
export * from './operations/replay';
export * from './records/autonomy';
export * from './records/policy';
export * from './unjudged';
