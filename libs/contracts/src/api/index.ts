export * from './core-definitions';
export * from './core-tools';
export * from './public-operations';
export * from './wire';
