import { Search } from 'lucide-react';
import { Switch as Radix } from 'radix-ui';
import { useId, type ComponentProps, type ReactNode } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Leaves the label to screen readers, as in a table's row or a bar of filters. */
  hideLabel?: boolean;
}

/** `control` is given the other props, and the ids that tie it to its label and hint. */
function Field({
  label,
  hint,
  hideLabel,
  control,
  ...rest
}: Labelled & { control(props: object): ReactNode }): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'unseen' : undefined}>
        {label}
      </label>
      {control({ id, 'aria-describedby': hintId, ...rest })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField(props: Labelled & ComponentProps<'input'>): ReactNode {
  return <Field {...props} control={(input) => <input autoComplete="off" {...input} />} />;
}

/** An id is given once: a setting that has one only shows it. */
export function IdField({ id }: { id?: string }): ReactNode {
  return <TextField label="Id" name="id" required readOnly={id !== undefined} defaultValue={id} />;
}

export function SecretField(props: ComponentProps<typeof TextField>): ReactNode {
  return <TextField type="password" autoComplete="new-password" {...props} />;
}

export function TextArea({
  code,
  ...props
}: Labelled & { code?: boolean } & ComponentProps<'textarea'>): ReactNode {
  const asCode = code && { className: 'mono', spellCheck: false, autoCapitalize: 'off' };
  return <Field {...props} control={(area) => <textarea rows={3} {...asCode} {...area} />} />;
}

export type Option = readonly [value: string, words: string];

/** A value that is no longer on offer stays one, or saving the form would silently drop it. */
function including(options: readonly Option[], present: readonly string[]): Option[] {
  const offered = new Set(options.map(([value]) => value));
  const missing = present.filter((value) => value !== '' && !offered.has(value));
  return [...options, ...missing.map((value): Option => [value, value])];
}

export function Select({
  options,
  ...props
}: Labelled & { options: readonly Option[] } & ComponentProps<'select'>): ReactNode {
  const present = String(props.value ?? props.defaultValue ?? '');
  const control = (select: object): ReactNode => (
    <span className="select">
      <select {...select}>
        {including(options, [present]).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </span>
  );
  return <Field {...props} control={control} />;
}

export function Checkbox({
  label,
  hideLabel,
  ...input
}: Omit<Labelled, 'hint'> & ComponentProps<'input'>): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      <span className={hideLabel ? 'unseen' : undefined}>{label}</span>
    </label>
  );
}

/** Read it with `values.all(name)`. */
export function CheckboxGroup(props: {
  label: string;
  hint?: ReactNode;
  name: string;
  options: readonly Option[];
  defaultValue?: readonly string[];
}): ReactNode {
  const { label, hint, name, options, defaultValue = [] } = props;
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="choices">
        {including(options, defaultValue).map(([value, words]) => (
          <Checkbox
            key={value}
            label={words}
            name={name}
            value={value}
            defaultChecked={defaultValue.includes(value)}
          />
        ))}
      </div>
      {hint && <p className="hint">{hint}</p>}
    </fieldset>
  );
}

export function Switch({
  onChange,
  ...props
}: Labelled & {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  const control = (state: object): ReactNode => (
    <Radix.Root className="switch" onCheckedChange={onChange} {...state}>
      <Radix.Thumb className="thumb" />
    </Radix.Root>
  );
  return (
    <div className={props.hideLabel ? 'switch-alone' : 'switch-row'}>
      <Field {...props} control={control} />
    </div>
  );
}

export function SearchField(props: {
  label: string;
  value: string;
  onChange(value: string): void;
}): ReactNode {
  const { label, value, onChange } = props;
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}
