import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createStatefulServer } from '../stateful-tools';

serveStdio(() => createStatefulServer({ crash: () => process.exit(1) }));
process.stdin.on('end', () => process.exit(0));
