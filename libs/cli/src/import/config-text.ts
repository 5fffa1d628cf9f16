import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { isMap, isScalar, isSeq, parseDocument, stringify, type Range, type YAMLMap } from 'yaml';
import { indent } from '../output/layout';
import { UsageError } from '../usage-error';

const KEY = 'connections';

interface Splice {
  from: number;
  to: number;
  text: string;
}

const insertion = (at: number, text: string): Splice => ({ from: at, to: at, text });

function endOfLine(text: string, offset: number): number {
  if (text[offset - 1] === '\n') return offset;
  const lineBreak = text.indexOf('\n', offset);
  return lineBreak < 0 ? text.length : lineBreak + 1;
}

function spliceFor(text: string, root: YAMLMap.Parsed, added: JsonObject[]): Splice {
  const json = added.map((connection) => JSON.stringify(connection, null, 2)).join(',\n');
  const block = (margin: number): string =>
    `${indent(stringify(added, { lineWidth: 0, blockQuote: false }).trimEnd(), ' '.repeat(margin))}\n`;
  const list = root.items.find(({ key }) => isScalar(key) && key.value === KEY)?.value;

  if (!list) {
    if (root.flow) {
      return insertion(root.range[0] + 1, `\n  "${KEY}": [\n${indent(json, '    ')}\n  ],`);
    }
    return insertion(text.length, `${KEY}:\n${block(2)}`);
  }
  const [start, end] = list.range as Range;
  const last = isSeq(list) ? list.items.at(-1) : undefined;
  if (isSeq(list) && !list.flow) {
    const margin = start - (text.lastIndexOf('\n', start) + 1);
    return insertion(endOfLine(text, (last?.range as Range)[1]), block(margin));
  }
  if (last) return insertion((last.range as Range)[1], `,\n${indent(json, '    ')}`);
  if (root.flow) return { from: start, to: end, text: `[\n${indent(json, '    ')}\n  ]` };
  const lineEnd = endOfLine(text, end + 1);
  return { from: start, to: lineEnd, text: `${text.slice(end, lineEnd)}${block(2)}` };
}

/** A configuration file as text, to which connections are added with no other line touched. */
export class ConfigText {
  private readonly text: string;
  private readonly root: YAMLMap.Parsed;
  private readonly values: JsonObject;
  private readonly connections: unknown[];

  constructor(
    text: string,
    private readonly file: string,
  ) {
    this.text = text.endsWith('\n') ? text : `${text}\n`;
    const document = parseDocument(this.text);
    if (document.errors.length > 0 || !isMap(document.contents)) throw this.unreadable();
    this.root = document.contents;
    this.values = document.toJS() as JsonObject;
    const connections = this.values[KEY] ?? [];
    if (!Array.isArray(connections)) throw this.unreadable();
    this.connections = connections;
  }

  has(id: string): boolean {
    return this.connections.some((connection) => isJsonObject(connection) && connection.id === id);
  }

  with(added: JsonObject[]): string {
    const { from, to, text } = spliceFor(this.text, this.root, added);
    const lineBreak = this.text.includes('\r\n') ? '\r\n' : '\n';
    const result =
      this.text.slice(0, from) + text.replace(/\r?\n/g, lineBreak) + this.text.slice(to);

    const wanted = [...this.connections, ...(JSON.parse(JSON.stringify(added)) as unknown[])];
    const read = parseDocument(result);
    const isRight =
      read.errors.length === 0 && isDeepStrictEqual(read.toJS(), { ...this.values, [KEY]: wanted });
    if (!isRight) throw this.unreadable();
    return result;
  }

  private unreadable(): UsageError {
    return new UsageError(
      `Cannot add to ${this.file}, so nothing was changed. ` +
        `Check that it is valid YAML or JSON, and that "${KEY}" is a plain list.`,
    );
  }
}
