export { freePort } from '@toolgate/servers';
export { natsSettings, testServers } from './servers';
export { temporaryDirectory } from './temporary-directory';
export { waitFor } from './wait-for';
export * from './http-tool-server';
export { usd, type RunScript, type StandInEndpoint } from './monid/market';
export { MONID_KEY, startMonid, type MonidStandIn } from './monid/stand-in';
export * from './scripted-server-path';
export { listenOnLoopback } from './loopback';
export { startToolgate, type TestToolgate, type ToolgateOptions } from './toolgate';
export { secretOf, withSecrets } from './toolgate-client';
export { portSettingOf } from './toolgate-fleet';
export {
  nodeArgumentsFor,
  runProgram,
  type Program,
  type ProgramOptions,
} from './toolgate-process';
export * from './backstage';
export * from './call-events';
export * from './scripted-toolgate';
export * from './oauth-tool-server';
export * from './people';
export * from './plain-server';
export * from './sign-in-browser';
export * from './vendors';
export * from './conformance';
export * from './seed-calls';
export * from './playwright-server';
