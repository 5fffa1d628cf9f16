export * from './kinds';
export * from './operations/connections';
export * from './operations/secrets';
export * from './operations/sign-ins';
export * from './records/connection';
export * from './records/sign-in';
export * from './records/vault';
export * from './vendor-sign-in';
