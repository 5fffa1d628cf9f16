export * from './errors';
export * from './temporary';
