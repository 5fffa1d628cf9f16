import { fileURLToPath } from 'node:url';

/** The built stdio server with the scripted tools. Run it with `process.execPath`. */
export const scriptedServerPath = fileURLToPath(
  new URL('../../../dist/testing/scripted-server.js', import.meta.url),
);

/** The built stdio server that misbehaves to order. */
export const rawServerPath = fileURLToPath(
  new URL('../../../dist/testing/raw-server.js', import.meta.url),
);

/** The built stdio server that remembers a text. */
export const statefulServerPath = fileURLToPath(
  new URL('../../../dist/testing/stateful-server.js', import.meta.url),
);

/** The built stdio server that runs shell scripts. */
export const shellServerPath = fileURLToPath(
  new URL('../../../dist/testing/shell-server.js', import.meta.url),
);
