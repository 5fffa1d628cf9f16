export * from './download';
export * from './operation';
export * from './patch';
export * from './status';
