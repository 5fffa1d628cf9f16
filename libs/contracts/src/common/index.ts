export * from './limits';
export * from './money';
export * from './record-kind';
export * from './slips';
export * from './version';
export * from './vocabulary';
export { formatMicros, toMicros } from './micros';
