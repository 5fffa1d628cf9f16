import { readYamlNumber } from '@toolgate/contracts/json';
import { isMap, isScalar, isSeq, type Scalar } from 'yaml';
import { ANYTHING, fieldsOf, fromText, type Shape } from '../schema-shape';
import type { Faults, Path } from './faults';
import { leadingKey, nearMiss, tagOf } from './keys';
import type { Entry, Source } from './syntax';
import { fillVariables, type Variables } from './variables';

type Union = Extract<Shape, { kind: 'union' }>;

const hasKeys = ({ kind }: Shape): boolean => ['object', 'map', 'union'].includes(kind);

/**
 * Reads each node as what the schema expects there, so `007` stays text where text is wanted. The
 * result has its lists and objects in place even when the file is faulty, so later checks can run.
 */
export class ValueReader {
  constructor(
    private readonly source: Source,
    private readonly variables: Variables,
    private readonly faults: Faults,
  ) {}

  read(written: unknown, shape: Shape, path: Path): unknown {
    const node = this.source.follow(written, path.length);
    const isFree = shape.kind === 'any';
    if (node === null || (isScalar(node) && node.value === null)) return this.empty(shape, path);
    if (isMap(node) && (hasKeys(shape) || isFree)) {
      return this.keyed(this.source.entriesOf(node, path.length), shape, path);
    }
    if (isSeq(node) && (shape.kind === 'list' || isFree)) {
      return node.items.map((item, index) => {
        this.faults.locate([...path, index], this.source.lineOf(item));
        return this.read(item, shape.kind === 'list' ? shape.item : ANYTHING, [...path, index]);
      });
    }
    if (isScalar(node) && shape.takesBoolean) return this.scalar(node, { kind: 'boolean' }, path);
    if (isScalar(node) && !hasKeys(shape) && shape.kind !== 'list') {
      return this.scalar(node, shape, path);
    }
    return this.misfit(shape, path);
  }

  private empty(shape: Shape, path: Path): unknown {
    if (shape.kind === 'any') return null;
    if (hasKeys(shape)) return this.keyed([], shape, path);
    // An empty `risks:` or `agents:` could mean none or no opinion, which are far apart.
    if (shape.kind === 'list' && shape.default !== undefined) return [];
    const fix = shape.kind === 'list' ? 'Write [] for none' : 'Give it one';
    this.faults.addUnreadable(path, `It has no value. ${fix}, or remove it`);
    return shape.kind === 'list' ? [] : undefined;
  }

  private misfit(shape: Shape, path: Path): unknown {
    if (shape.kind === 'list') {
      this.faults.addUnreadable(path, 'Expected a list: [a, b], or lines that start with "- "');
      return [];
    }
    const expected = hasKeys(shape) ? 'keys with values, as in "key: value"' : 'a single value';
    this.faults.addUnreadable(path, `Expected ${expected}`);
    return hasKeys(shape) ? {} : undefined;
  }

  private scalar({ value, source = '' }: Scalar, shape: Shape, path: Path): unknown {
    if (shape.kind === 'any' && typeof value === 'number') return readYamlNumber(source) ?? value;
    if (shape.kind === 'any' && typeof value !== 'string') return value;
    if (shape.kind === 'number' && typeof value === 'number') return value;
    const onFault = (message: string): void => this.faults.addUnreadable(path, message);
    return fromText(fillVariables(source, this.variables, onFault), shape);
  }

  private keyed(entries: Entry[], declared: Shape, path: Path): unknown {
    const shape = declared.kind === 'union' ? this.variant(entries, declared, path) : declared;
    const values = new Map<string, unknown>();
    for (const { key, line, value } of entries) {
      const place = [...path, key];
      this.faults.locate(place, line);
      const field = this.field(shape, key);
      if (!field) this.unknownKey(key, shape, path);
      else if (values.has(key)) this.faults.addUnreadable(place, 'This key is given twice');
      else values.set(key, this.read(value, field, place));
    }
    return Object.fromEntries(values);
  }

  private field(shape: Shape, key: string): Shape | undefined {
    if (shape.kind === 'map') return shape.value;
    return shape.kind === 'any' ? ANYTHING : fieldsOf(shape).get(key);
  }

  private unknownKey(key: string, shape: Shape, path: Path): void {
    const known = [...fieldsOf(shape).keys()];
    const meant = nearMiss(key, known);
    const hint = meant ? `The nearest is "${meant}"` : `The keys here are ${known.join(', ')}`;
    this.faults.addUnreadable([...path, key], `Unknown key. ${hint}`);
    if (meant && fieldsOf(shape).get(meant)?.required) this.faults.excuse([...path, meant]);
  }

  /** The variant that the entries stand for, or the whole union if they do not say. */
  private variant(entries: Entry[], union: Union, path: Path): Shape {
    const tag = tagOf(union);
    const entryFor = (name: string): Entry | undefined => entries.find(({ key }) => key === name);
    if (tag !== undefined) {
      const node = this.source.follow(entryFor(tag)?.value ?? null, path.length);
      const word = isScalar(node) ? String(node.value).toLowerCase() : '';
      const isTagged = (variant: Shape): boolean => {
        const field = fieldsOf(variant).get(tag);
        return field?.kind === 'choice' && field.options.includes(word);
      };
      return union.variants.find(isTagged) ?? union;
    }

    const [meant, ...others] = union.variants.filter((variant) => entryFor(leadingKey(variant)));
    if (meant && others.length === 0) return meant;
    const keys = union.variants.map((variant) => `"${leadingKey(variant)}"`).join(' or ');
    this.faults.addUnreadable(path, `Give either ${keys}${meant ? ', not both' : ''}`);
    return union;
  }
}
