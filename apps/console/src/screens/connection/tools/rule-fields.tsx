import type { Rule } from '@toolgate/contracts/policy';
import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, Select, TextArea, TextField, type Values } from '../../../ui';
import { TIGHTER_MODES } from './words';

type Draft = Partial<Rule> & { key: number };

export function RuleFields({ rules }: { rules: Rule[] }): ReactNode {
  const [drafts, setDrafts] = useState<Draft[]>(rules.map((rule, key) => ({ ...rule, key })));
  const add = (): void => setDrafts([...drafts, { key: (drafts.at(-1)?.key ?? 0) + 1 }]);
  return (
    <fieldset className="field">
      <legend>Rules</legend>
      {drafts.map((draft, index) => (
        <div key={draft.key} className="step rule">
          <TextArea
            label={`Condition of rule ${index + 1}`}
            hideLabel
            name="rule.when"
            code
            required
            rows={2}
            placeholder="has(args.discount) && args.discount > 20"
            autoFocus={draft.when === undefined}
            defaultValue={draft.when}
          />
          <TextField
            label={`Reason of rule ${index + 1}`}
            hideLabel
            name="rule.why"
            maxLength={200}
            placeholder="Reason (optional)"
            defaultValue={draft.why}
          />
          <Select
            label={`Effect of rule ${index + 1}`}
            hideLabel
            name="rule.mode"
            options={TIGHTER_MODES}
            defaultValue={draft.mode}
          />
          <Button
            variant="quiet"
            icon={Trash2}
            aria-label={`Remove rule ${index + 1}`}
            onClick={() => setDrafts(drafts.filter((each) => each !== draft))}
          />
        </div>
      ))}
      <div className="row">
        <Button small icon={Plus} onClick={add}>
          Add a rule
        </Button>
      </div>
      <p className="hint">
        A condition in CEL over <code>args</code>, <code>agent</code> and <code>person</code>. One
        that reads a missing argument refuses the call, so guard an optional one with{' '}
        <code>has()</code>. The agent and the approver are told the reason.
      </p>
    </fieldset>
  );
}

export function rulesIn(values: Values): Rule[] {
  const [modes, reasons] = [values.all('rule.mode'), values.all('rule.why')];
  return values.all('rule.when').map((when, index) => ({
    when,
    mode: modes[index] as Rule['mode'],
    why: reasons[index]?.trim() || undefined,
  }));
}
