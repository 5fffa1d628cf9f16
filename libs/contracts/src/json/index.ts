export * from './json';
export * from './long-strings';
export * from './yaml-number';
