export * from './json';
export * from './yaml-number';
