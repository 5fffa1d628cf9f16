import type { ToolView } from '@toolgate/contracts/policy';
import { SearchX, Wrench } from 'lucide-react';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { change, useAll, useApi } from '../../../api/hooks';
import { DialogButton, Empty, Loaded, SearchField, useQueryValue } from '../../../ui';
import type { ViewedConnection } from '../viewed-connection';
import { ReviewDialog } from './review-dialog';
import { ToolDialog } from './tool-dialog';
import { ToolChips, ToolGroup } from './tool-group';

const FIRST_PAGE = 25;

const isRead = ({ permission }: ToolView): boolean => permission === 'read';

const FILTERS: { id: string; label: string; admits(tool: ToolView): boolean }[] = [
  { id: '', label: 'All', admits: () => true },
  { id: 'reads', label: 'Reads', admits: isRead },
  { id: 'changes', label: 'Changes', admits: (tool) => !isRead(tool) },
  { id: 'risky', label: 'Risky', admits: ({ risks }) => risks.length > 0 },
  { id: 'off', label: 'Off', admits: ({ state }) => state === 'off' },
  { id: 'held', label: 'Held', admits: ({ state }) => state === 'held' },
];

/** Accepts only the definitions that were listed when it first rendered, never a later one. */
function AcceptAll({ id, tools }: { id: string; tools: ToolView[] }): ReactNode {
  const [reviews] = useState(() =>
    tools.map(({ upstream_name, fingerprint }) => ({ upstream_name, fingerprint })),
  );
  return (
    <DialogButton
      label={`Accept all ${reviews.length}`}
      title={`Accept ${reviews.length} held tools?`}
      description="Agents will read whatever the server wrote in them. Open a tool first to see what changed."
      submit="Accept all"
      done="Tools accepted"
      onSubmit={() => change('connections.accept', { id, tools: reviews })}
    />
  );
}

function ToolList({
  viewed,
  tools,
  isWhole,
}: {
  viewed: ViewedConnection;
  tools: ToolView[];
  isWhole: boolean;
}): ReactNode {
  const { id } = viewed.connection;
  const [show, setShow] = useQueryValue('show');
  const [typed, setTyped] = useState('');
  const words = useDeferredValue(typed.trim().toLowerCase());
  const [chosen, choose] = useState<ToolView>();
  const shown = useMemo(() => {
    const filter = FILTERS.find((each) => each.id === show);
    return tools.filter(
      (tool) =>
        (filter?.admits(tool) ?? true) &&
        `${tool.upstream_name} ${tool.description}`.toLowerCase().includes(words),
    );
  }, [tools, show, words]);

  if (tools.length === 0)
    return (
      <Empty icon={Wrench} title="No tools yet">
        They show here once Toolgate can reach the server.
      </Empty>
    );
  const group = { viewed, isWhole, onOpen: choose };
  const close = (): void => choose(undefined);
  return (
    <>
      <div className="row">
        <SearchField label="Search tools" value={typed} onChange={setTyped} />
        <div className="segments" role="group" aria-label="Show">
          {FILTERS.map((filter) => (
            <button
              key={filter.id}
              aria-pressed={filter.id === show}
              onClick={() => setShow(filter.id)}
            >
              {filter.label}
            </button>
          ))}
        </div>
        {show === 'held' && isWhole && viewed.mayAccept && shown.length > 1 && (
          <AcceptAll key={`${shown.length} ${words}`} id={id} tools={shown} />
        )}
        {!isWhole && (
          <span className="hint" role="status">
            Reading all {viewed.connection.tools.toLocaleString()} tools…
          </span>
        )}
      </div>
      <ToolGroup title="Read" tools={shown.filter(isRead)} {...group} />
      <ToolGroup title="Write" tools={shown.filter((tool) => !isRead(tool))} {...group} />
      {shown.length === 0 && isWhole && (
        <Empty
          icon={SearchX}
          title={show === 'held' && !words ? 'No tool is held' : 'No tool matches'}
        />
      )}
      {chosen?.state === 'held' && (
        <ReviewDialog
          id={id}
          upstream_name={chosen.upstream_name}
          mayAccept={viewed.mayAccept}
          onClose={close}
        >
          <ToolChips tool={chosen} />
        </ReviewDialog>
      )}
      {chosen && chosen.state !== 'held' && (
        <ToolDialog viewed={viewed} tool={chosen} onClose={close} />
      )}
    </>
  );
}

/** The first page is drawn at once, and the whole list takes its place when it has been read. */
export function ToolsTab(viewed: ViewedConnection): ReactNode {
  const { id } = viewed.connection;
  const first = useApi('connections.tools.list', { id, limit: FIRST_PAGE });
  const hasMore = Boolean(first.data?.next_cursor);
  const all = useAll('connections.tools.list', { id }, { enabled: hasMore });
  const whole = hasMore ? all.data : first.data?.items;
  const reading = { ...(all.error ? all : first), data: whole ?? first.data?.items };
  return (
    <Loaded query={reading}>
      {(tools) => <ToolList viewed={viewed} tools={tools} isWhole={whole !== undefined} />}
    </Loaded>
  );
}
