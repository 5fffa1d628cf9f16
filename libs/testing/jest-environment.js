import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

// No test may replace one of these. `Date` and the timers are left out, for the sake of fake timers.
const BUILT_INS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, DataView, Float64Array, Int32Array, JSON,
  Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String, Symbol, Uint8Array, Uint32Array,
  WeakMap, WeakSet`;

/**
 * Jest's sandbox looks each global up through a proxy, which makes tight loops many times slower:
 * signing a NATS server's tokens takes a second. A constant of the same name is found before it.
 */
export default class QuickGlobalsEnvironment extends TestEnvironment {
  constructor(...args) {
    super(...args);
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.getVmContext());
  }
}
