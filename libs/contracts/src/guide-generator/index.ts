export * from './guide';
export * from './operations/guide';
export * from './operations/write-ups';
