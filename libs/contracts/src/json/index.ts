export * from './json';
export * from './unseen';
export * from './yaml-number';
