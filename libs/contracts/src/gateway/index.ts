export * from './feed';
export * from './operations/bus';
export * from './operations/calls';
