export { lockDataDirectory, type Lock } from './lock';
export { runningMongoUrl, startMongo } from './mongo';
export { embeddedNatsLogin, startNats, trustSettings, type NatsServer } from './nats';
export { keptSecret, newSecret, writePrivateFile } from './private-file';
export { freePort } from './process/free-port';
export type { Server, ServerOptions } from './process/launch';
export { findInstalled, findProgram } from './programs/find';
export type { ProgramName } from './programs/table';
export { SetupError } from './setup-error';
