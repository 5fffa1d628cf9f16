import type { Writable } from 'node:stream';
import { free } from '@toolgate/text';
import { notSent } from '../../../adapter';
import { MAX_MESSAGE_BYTES, MAX_UNWRITTEN_CHARACTERS } from '../limits';
import { LineReader } from '../line-reader';
import type { StdioTarget } from '../target';
import type { Outgoing, Wire, WireListener } from '../wire';
import { startServer, stopServer, whyNotStarted, type ServerProcess } from './server-process';

const MAX_ERROR_LINE_BYTES = 64 * 1024;

/** A process's exit and the ends of its pipes come in any order, and some may never come. */
const LAST_OUTPUT_WAIT_MS = 250;

/** A runtime ends its report of a crash with a stack or its version, after the line that matters. */
const SAYS_NOTHING = /^\s+at |^Node\.js v\d|^\s*[}\]]\s*$|^\s+\w+: .*[,'\]]$/;

/** All in one write. Texts are joined first, which costs less than handing over each. */
function writeLines(pipe: Writable, messages: Iterable<Outgoing>): void {
  pipe.cork();
  let text = '';
  for (const { draft } of messages) {
    const { json } = draft;
    if (typeof json === 'string') {
      text += `${json}\n`;
      continue;
    }
    if (text !== '') pipe.write(text);
    pipe.write(json, (error) => error ?? free(json));
    text = '\n';
  }
  pipe.write(text);
  pipe.uncork();
}

/** A child process that takes one message a line on its standard input, and answers likewise. */
export class StdioWire implements Wire {
  readonly hasSession = true;
  private readonly server: ServerProcess;
  private unwritten = new Set<Outgoing>();
  private unwrittenCharacters = 0;
  private writeIsDue = false;
  private lastErrorLine = '';
  private ending: NodeJS.Timeout | undefined;

  constructor(
    target: StdioTarget,
    private readonly listener: WireListener,
    onErrorLine: (line: string) => void,
  ) {
    this.server = startServer(target);
    this.server.on('error', (error) => listener.broken(whyNotStarted(target, error)));
    if (this.server.pid !== undefined) this.watch(onErrorLine);
  }

  send(message: Outgoing): void {
    if (this.unwrittenCharacters > MAX_UNWRITTEN_CHARACTERS) {
      return this.listener.failed(message, notSent('The server is too far behind with its input.'));
    }
    const { length } = message.draft.json;
    this.unwritten.add(message);
    this.unwrittenCharacters += length;
    message.withdraw = () => {
      if (this.unwritten.delete(message)) this.unwrittenCharacters -= length;
    };
    if (this.writeIsDue) return;
    this.writeIsDue = true;
    setImmediate(this.write);
  }

  close(): Promise<void> {
    clearTimeout(this.ending);
    return stopServer(this.server);
  }

  /** Messages wait here, not in the stream, so that one which runs out of time never leaves. */
  private readonly write = (): void => {
    const { stdin, pid } = this.server;
    if (pid === undefined || !stdin.writable || this.ending) return;
    if (stdin.writableNeedDrain) return void stdin.once('drain', this.write);

    const messages = this.unwritten;
    this.unwritten = new Set();
    this.unwrittenCharacters = 0;
    this.writeIsDue = false;

    for (const message of messages) message.left = true;
    writeLines(stdin, messages);
    for (const message of messages) {
      if (message.draft.id === undefined) this.listener.delivered(message);
    }
  };

  private watch(onErrorLine: (line: string) => void): void {
    const { server, listener } = this;
    const output = new LineReader(
      MAX_MESSAGE_BYTES,
      (line) => listener.received(line),
      (edges) => listener.oversized(edges),
    );
    const takeErrorLine = (line: string): void => {
      if (line.trim() === '') return;
      if (!SAYS_NOTHING.test(line)) this.lastErrorLine = line;
      onErrorLine(line);
    };
    // The edges of an overlong line are dropped, since they could hold half of a secret.
    const errors = new LineReader(MAX_ERROR_LINE_BYTES, takeErrorLine, () =>
      takeErrorLine('(a very long line)'),
    );

    const end = (): void => {
      clearTimeout(this.ending);
      output.endLine();
      errors.endLine();
      listener.broken(this.whyEnded());
    };
    const endSoon = (): void => {
      // After a busy spell timers run first, so what is already in the pipes gets one more turn.
      this.ending ??= setTimeout(() => setImmediate(end), LAST_OUTPUT_WAIT_MS);
    };

    server.stdout.on('data', (chunk: Buffer) => output.feed(chunk)).on('end', endSoon);
    server.stderr.on('data', (chunk: Buffer) => errors.feed(chunk));
    for (const pipe of server.stdio) pipe?.on('error', endSoon);
    server.on('exit', endSoon).on('close', end);
  }

  private whyEnded(): string {
    const { exitCode, signalCode } = this.server;
    const said = this.lastErrorLine && ` It last said: ${this.lastErrorLine}`;
    if (exitCode !== null) return `The server exited with code ${exitCode}.${said}`;
    if (signalCode !== null) return `The server was ended by ${signalCode}.${said}`;
    return `The server closed its input or output.${said}`;
  }
}
