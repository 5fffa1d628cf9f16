import { useQuery } from '@tanstack/react-query';
import {
  methodOf,
  type Input,
  type OperationName,
  type Output,
  type Versioned,
} from '@toolgate/client';
import type { JsonObject } from '@toolgate/contracts/json';
import { Fragment, useRef, useState, type ReactNode } from 'react';
import { client, queries } from '../api/client';
import { clashesWith, editsIn, withEdits, type Edit } from '../api/edits';
import { change } from '../api/hooks';
import { updateSetting } from '../api/update-setting';
import { Conflict } from './conflict';
import { Form, type FormProps } from './form';
import { Loaded } from './states';
import type { Values } from './values';

export interface EditProps<Read extends OperationName, Write extends OperationName> extends Omit<
  FormProps,
  'submit' | 'onSubmit' | 'onTouch' | 'children'
> {
  submit?: string;
  read: Read;
  /** A PATCH is sent the changed fields. A PUT is sent the latest setting with those in it. */
  write: Write;
  /** Names the setting, to both. */
  target: Input<Read>;
  /** What the fields hold. */
  fieldsIn(values: Values): Partial<Input<Write>> | Promise<Partial<Input<Write>>>;
  /** The setting in the same terms, where it is read in others. For a PUT, all that it takes. */
  fieldsOf?(setting: Output<Read>): object;
  /** For fields that depend on one another: a last change to what is sent. */
  adjust?(input: Input<Write>): Input<Write>;
  /** Its secrets cannot be read back, so every field is sent, and any other save is a conflict. */
  sealed?: boolean;
  onSaved?(): void;
  children(setting: Output<Read>): ReactNode;
}

interface Draft<Setting> {
  /** What the fields were filled from. */
  reading: Versioned<Setting>;
  /** What the person has seen of the setting: the reading, and what conflicts have shown since. */
  seen: Versioned<JsonObject>;
  /** The fields' React key. Raising it resets them. */
  number: number;
  state: 'untouched' | 'touched' | 'over';
}

function withoutEmptied(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

/** All that was typed, but with the latest value in each field that the person left alone. */
function withTheirs(typed: JsonObject, mine: Edit[], latest: JsonObject): JsonObject {
  const isLeftAlone = (key: string): boolean => !mine.some(({ path }) => path[0] === key);
  const theirs = Object.entries(latest).filter(([key]) => key in typed && isLeftAlone(key));
  return { ...typed, ...Object.fromEntries(theirs) };
}

function DraftForm<Read extends OperationName, Write extends OperationName>({
  reading,
  ...props
}: EditProps<Read, Write> & { reading: Versioned<Output<Read>> }): ReactNode {
  const { read, write, target, fieldsIn, adjust, sealed, onSaved, children, ...form } = props;
  const fieldsOf = (setting: Output<Read>): JsonObject =>
    (props.fieldsOf?.(setting) ?? setting) as JsonObject;
  const isPatch = methodOf(write) === 'PATCH';

  function start(number: number): Draft<Output<Read>> {
    const seen = { ...reading, value: fieldsOf(reading.value) };
    return { reading, seen, number, state: 'untouched' };
  }
  const [draft, setDraft] = useState(() => start(0));
  const revise = (part: Partial<typeof draft>): void => setDraft((now) => ({ ...now, ...part }));
  const touches = useRef(0);
  // Until it is touched, the form follows the setting. After that, nothing replaces what was typed.
  if (draft.state === 'over' || (draft.state === 'untouched' && draft.reading !== reading)) {
    setDraft(start(draft.number + 1));
  }

  function assertNoConflict(mine: Edit[], latest: Versioned<JsonObject>): void {
    const { seen } = draft;
    const clashes = clashesWith(mine, seen.value, latest.value);
    if (sealed ? latest.version === seen.version : clashes.length === 0) return;
    revise({ seen: { value: withEdits(seen.value, clashes), version: latest.version } });
    void queries.invalidateQueries();
    const theirs = sealed ? editsIn(seen.value, latest.value, false) : clashes;
    throw new Conflict(theirs, () => revise({ state: 'over' }));
  }

  function inputFor(typed: JsonObject, mine: Edit[], latest: JsonObject): Input<Write> {
    const edited = isPatch ? withEdits({}, mine) : withoutEmptied(withEdits(latest, mine));
    const input = {
      ...(sealed ? withTheirs(typed, mine, latest) : edited),
      ...(target as object),
    } as Input<Write>;
    return adjust ? adjust(input) : input;
  }

  async function save(values: Values): Promise<void> {
    const touchesBefore = touches.current;
    const typed = (await fieldsIn(values)) as JsonObject;
    const mine = editsIn(draft.seen.value, typed, isPatch);
    if (sealed || mine.length > 0) {
      await updateSetting(read, target, ({ value, version }) => {
        const latest = fieldsOf(value);
        assertNoConflict(mine, { value: latest, version });
        return change(write, inputFor(typed, mine, latest), { ifMatch: version });
      });
    }
    const hasTypedOn = touches.current > touchesBefore;
    const seen = { ...draft.seen, value: withEdits(draft.seen.value, mine) };
    revise(hasTypedOn ? { seen } : { state: 'over' });
    onSaved?.();
  }

  function touch(): void {
    touches.current += 1;
    if (draft.state === 'untouched') revise({ state: 'touched' });
  }

  return (
    <Form {...form} submit={form.submit ?? 'Save'} onSubmit={save} onTouch={touch}>
      <Fragment key={draft.number}>{children(draft.reading.value)}</Fragment>
    </Form>
  );
}

/**
 * The form for a setting that exists. It saves only what the person changed. If somebody else has
 * changed the same field, it shows their value and keeps the draft.
 */
export function EditForm<Read extends OperationName, Write extends OperationName>(
  props: EditProps<Read, Write>,
): ReactNode {
  const { read, target } = props;
  const query = useQuery({
    queryKey: [read, target, 'versioned'],
    queryFn: () => client.runVersioned(read, target),
    // A form never opens on what an earlier one read.
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(reading) => <DraftForm key={JSON.stringify(target)} {...props} reading={reading} />}
    </Loaded>
  );
}
