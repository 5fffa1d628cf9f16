export * from './operations/billing';
export * from './operations/monid';
export * from './records/paid';
export * from './records/paid-use';
