export * from './amount';
export * from './audience';
export * from './call';
export * from './events';
export * from './progress';
export * from './removal';
export * from './saves-with';
export * from './subjects';
