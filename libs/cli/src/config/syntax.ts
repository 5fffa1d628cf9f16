import { MAX_NESTING, MAX_REQUEST_BYTES } from '@toolgate/contracts/primitives';
import { typoAdviceNear } from '@toolgate/wording';
import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Alias,
  type ErrorCode,
  type Node,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import type { Fault } from './faults';

const QUOTE_IT = 'Put the value in quotes';
const CHECK_INDENTATION = 'Check the indentation, and quote a value that holds ": "';

// The parser's own messages can quote the file, and with it a secret.
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'In double quotes a backslash starts an escape. Use single quotes',
  BAD_INDENT: 'Check the indentation, and that each bracket above is closed',
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: CHECK_INDENTATION,
  MISSING_CHAR: 'A quote, bracket, comma, colon, dash or space is missing here or above',
  MULTILINE_IMPLICIT_KEY: 'A key needs ": " after it. Check the indentation too',
  MULTIPLE_DOCS: 'The file holds more than one document. Remove the "---" between them',
  RESOURCE_EXHAUSTION: 'It is nested too deeply',
  TAB_AS_INDENT: 'Indent with spaces, not tabs',
  TAG_RESOLVE_FAILED: `A leading "!" starts a tag. ${QUOTE_IT}`,
};

const MAX_EXPANDED_SIZE = 4 * MAX_REQUEST_BYTES;
const SIZE_OF_A_VALUE = 16;

/** Ends the reading: what follows such a fault cannot be trusted. */
export class SyntaxFaults extends Error {
  constructor(readonly faults: Fault[]) {
    super('Not valid YAML or JSON');
  }
}

export interface Entry {
  key: string;
  line: number;
  value: unknown;
}

/** A parsed file, whose aliases and merge keys are followed within a budget. */
export class Source {
  readonly root: unknown;
  private readonly lineCounter = new LineCounter();
  private readonly targets = new Map<Alias, Node | undefined>();
  private size = 0;

  constructor(private readonly text: string) {
    const { lineCounter } = this;
    // The parser's own search for repeated keys takes quadratic time.
    const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
    const errors = [...document.errors, ...document.warnings];
    if (errors.length > 0) throw new SyntaxFaults(this.explain(errors));

    if (document.contents === null) this.giveUp(null, 'The file is empty');

    const anchors = new Map<string, Node>();
    visit(document, {
      Node: (_, node) => {
        if (isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
    this.root = document.contents;
  }

  lineOf(node: unknown): number {
    return this.lineCounter.linePos((node as Node | null)?.range?.[0] ?? 0).line;
  }

  /** The node itself, or the one that an alias stands for. */
  follow(node: unknown, depth: number): unknown {
    const target = isAlias(node) ? this.targets.get(node) : node;
    if (target === undefined) {
      this.giveUp(node, `A leading "*" starts an alias, and no anchor has this name. ${QUOTE_IT}`);
    }
    this.size += SIZE_OF_A_VALUE + (isScalar(target) ? (target.source?.length ?? 0) : 0);
    if (this.size > MAX_EXPANDED_SIZE) this.giveUp(node, 'Aliases expand the file past 16 MiB');
    if (depth > MAX_NESTING) this.giveUp(node, `It is nested more than ${MAX_NESTING} levels deep`);
    return target;
  }

  /** A map's own entries, repeated keys too, then those that it takes in through `<<`. */
  entriesOf(map: YAMLMap, depth: number): Entry[] {
    const all = map.items.map(({ key, value }) => {
      return { key: this.keyText(key, depth), line: this.lineOf(key), value };
    });
    const entries = all.filter(({ key }) => key !== '<<');
    const taken = new Set(entries.map(({ key }) => key));
    for (const { value } of all.filter(({ key }) => key === '<<')) {
      for (const entry of this.merged(value, depth + 1)) {
        if (!taken.has(entry.key)) entries.push(entry);
        taken.add(entry.key);
      }
    }
    return entries;
  }

  private merged(node: unknown, depth: number): Entry[] {
    const target = this.follow(node, depth);
    if (isSeq(target)) return target.items.flatMap((item) => this.merged(item, depth + 1));
    if (isMap(target)) return this.entriesOf(target, depth);
    return this.giveUp(node, '"<<" takes the alias of a map');
  }

  private keyText(key: unknown, depth: number): string {
    const target = this.follow(key, depth);
    if (isScalar(target)) return target.source ?? '';
    return this.giveUp(key, 'A key must be plain text. Quote a value that starts with "{"');
  }

  private giveUp(node: unknown, message: string): never {
    throw new SyntaxFaults([{ line: this.lineOf(node), path: '', message }]);
  }

  /** One typo sets off several errors, so each line gets only its first. */
  private explain(errors: YAMLError[]): Fault[] {
    const faults = new Map<number, Fault>();
    const lines = this.text.split('\n');
    for (const { code, pos } of errors.toSorted((left, right) => left.pos[0] - right.pos[0])) {
      const { line } = this.lineCounter.linePos(pos[0]);
      if (faults.has(line)) continue;
      const advice = typoAdviceNear(lines, line) ?? this.advise(code, pos[0]);
      const message = `This is not valid YAML or JSON. ${advice}`;
      faults.set(line, { line, path: '', message });
    }
    return [...faults.values()];
  }

  private advise(code: ErrorCode, offset: number): string {
    if (this.text.startsWith('${', offset - 1)) {
      return 'Inside { } or [ ], put a variable in quotes: "${NAME}"';
    }
    return ADVICE[code] ?? 'Check the quotes, brackets and indentation';
  }
}
