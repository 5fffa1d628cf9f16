export * from './checks';
export * from './config';
export * from './operations/apply';
export * from './operations/export';
export * from './proposed';
