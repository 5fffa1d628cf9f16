import { inCheckout } from './toolgate-process';

/** The built stdio server with the scripted tools. Run it with `process.execPath`. */
export const scriptedServerPath = inCheckout('dist/testing/scripted-server.js');

/** The built stdio server that misbehaves to order. */
export const rawServerPath = inCheckout('dist/testing/raw-server.js');

/** The built stdio server that remembers a text. */
export const statefulServerPath = inCheckout('dist/testing/stateful-server.js');

/** The built stdio server that runs shell scripts. */
export const shellServerPath = inCheckout('dist/testing/shell-server.js');
