import { Search } from 'lucide-react';
import { Switch as Radix } from 'radix-ui';
import { useId, type ComponentProps, type ReactNode } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Leaves the label to screen readers, as in a table's row or a bar of filters. */
  hideLabel?: boolean;
}

function Field({
  label,
  hint,
  hideLabel,
  control,
}: Labelled & { control(ids: { id: string; 'aria-describedby'?: string }): ReactNode }): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? 'unseen' : undefined}>
        {label}
      </label>
      {control({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({
  label,
  hint,
  hideLabel,
  ...input
}: Labelled & ComponentProps<'input'>): ReactNode {
  const control = (ids: object): ReactNode => <input autoComplete="off" {...ids} {...input} />;
  return <Field {...{ label, hint, hideLabel, control }} />;
}

export function SecretField(props: ComponentProps<typeof TextField>): ReactNode {
  return <TextField type="password" autoComplete="new-password" {...props} />;
}

export function TextArea({
  label,
  hint,
  hideLabel,
  code,
  ...area
}: Labelled & { code?: boolean } & ComponentProps<'textarea'>): ReactNode {
  const asCode = code && { className: 'mono', spellCheck: false, autoCapitalize: 'off' };
  const control = (ids: object): ReactNode => <textarea rows={3} {...asCode} {...ids} {...area} />;
  return <Field {...{ label, hint, hideLabel, control }} />;
}

export type Option = readonly [value: string, words: string];

/** A value that is no longer on offer stays one, or saving the form would silently drop it. */
function including(options: readonly Option[], present: readonly string[]): Option[] {
  const offered = new Set(options.map(([value]) => value));
  const missing = present.filter((value) => value !== '' && !offered.has(value));
  return [...options, ...missing.map((value): Option => [value, value])];
}

export function Select({
  label,
  hint,
  hideLabel,
  options,
  ...select
}: Labelled & { options: readonly Option[] } & ComponentProps<'select'>): ReactNode {
  const present = String(select.value ?? select.defaultValue ?? '');
  const control = (ids: object): ReactNode => (
    <span className="select">
      <select {...ids} {...select}>
        {including(options, [present]).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </span>
  );
  return <Field {...{ label, hint, hideLabel, control }} />;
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
  label,
  hint,
  hideLabel,
  onChange,
  ...state
}: Labelled & {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  const control = (ids: object): ReactNode => (
    <Radix.Root className="switch" onCheckedChange={onChange} {...ids} {...state}>
      <Radix.Thumb className="thumb" />
    </Radix.Root>
  );
  return (
    <div className={hideLabel ? 'switch-alone' : 'switch-row'}>
      <Field {...{ label, hint, hideLabel, control }} />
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
