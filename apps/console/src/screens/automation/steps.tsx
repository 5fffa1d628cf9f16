import type { WorkflowStep } from '@toolgate/contracts/trigger';
import type { ReactNode } from 'react';
import { Untrusted, UntrustedJson } from '../../ui';

export function Steps({ steps }: { steps: WorkflowStep[] }): ReactNode {
  return (
    <ol className="prose-list">
      {steps.map(({ id, tool, when, arguments: given }) => (
        <li key={id}>
          <div className="stack tight">
            <span>
              <strong>{id}</strong> calls <Untrusted code text={tool} />
            </span>
            {when && (
              <span className="muted">
                Only when <Untrusted code text={when} />
              </span>
            )}
            {given && Object.keys(given).length > 0 && (
              <UntrustedJson label={`Arguments of ${id}`} value={given} />
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
