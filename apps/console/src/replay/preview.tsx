import { QueryClientProvider } from '@tanstack/react-query';
import type { ProposedChange, Replay } from '@toolgate/contracts/policy';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { client, problemOf, queries } from '../api/client';
import { useApi } from '../api/hooks';
import { Button, Dialog, Notice, ProblemNotice } from '../ui';
import { ReplayFindings } from './findings';

/** Most replays are done by then, so one that finds nothing never shows its dialog. */
const SHOW_PROGRESS_AFTER_MS = 1500;
const PROGRESS_MS = 500;

const FREEDOM = { refuse: 0, wait: 1, run: 2 };

type Outcome = { replay: Replay } | { error: unknown };

function needsALook(change: ProposedChange, outcome: Outcome): boolean {
  // A change that is itself at fault is refused by saving too, where its form shows why.
  if ('error' in outcome)
    return !['invalid_request', 'not_found'].includes(problemOf(outcome.error).code);
  const { changed, changes, unjudged, is_cut_short } = outcome.replay;
  // A rule easily catches more than was meant: one that reads a missing field refuses the call.
  if (change.tool?.rules !== undefined && changed > 0) return true;
  return (
    unjudged > 0 || is_cut_short || changes.some(({ from, to }) => FREEDOM[to] > FREEDOM[from])
  );
}

function Progress(): ReactNode {
  const { data } = useApi('policy.progress', {}, { refetchInterval: PROGRESS_MS });
  return (
    <Notice title="Replaying the last 30 days">
      {data?.running && data.total
        ? `${data.done.toLocaleString()} of ${data.total.toLocaleString()} calls`
        : ''}
    </Notice>
  );
}

function Preview({
  outcome,
  answer,
}: {
  outcome?: Outcome;
  answer(saves: boolean): void;
}): ReactNode {
  const hasReplay = outcome !== undefined && 'replay' in outcome;
  return (
    <Dialog wide title="Before you save" onClose={() => answer(false)}>
      <div className="stack">
        {outcome === undefined && <Progress />}
        {outcome && 'error' in outcome && <ProblemNotice error={outcome.error} />}
        {hasReplay && <ReplayFindings replay={outcome.replay} />}
        <div className="form-actions">
          <Button onClick={() => answer(false)}>Cancel</Button>
          <Button variant="primary" onClick={() => answer(true)}>
            {hasReplay ? 'Save the change' : 'Save without a replay'}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

/** A workspace runs one replay at a time, so quick changes take turns. */
let lastReplay: Promise<unknown> = Promise.resolve();

function replayInTurn(change: ProposedChange): Promise<Outcome> {
  const outcome = lastReplay
    .then(() => client.run('policy.replay', { change }))
    .then(
      (replay) => ({ replay }),
      (error: unknown) => ({ error }),
    );
  lastReplay = outcome;
  return outcome;
}

/** Replays a change, and asks first if it would have let more through. Says whether to save it. */
export function confirmByReplay(change: ProposedChange): Promise<boolean> {
  return new Promise((resolve) => {
    const root = createRoot(document.createElement('div'));
    let isAnswered = false;

    function answer(saves: boolean): void {
      isAnswered = true;
      clearTimeout(waiting);
      root.unmount();
      resolve(saves);
    }

    function show(outcome?: Outcome): void {
      clearTimeout(waiting);
      root.render(
        <QueryClientProvider client={queries}>
          <Preview outcome={outcome} answer={answer} />
        </QueryClientProvider>,
      );
    }

    const waiting = setTimeout(show, SHOW_PROGRESS_AFTER_MS);
    void replayInTurn(change).then((outcome) => {
      if (isAnswered) return;
      if (needsALook(change, outcome)) show(outcome);
      else answer(true);
    });
  });
}
