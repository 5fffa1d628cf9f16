import type { ToolView } from '@toolgate/contracts/policy';
import type { Mode } from '@toolgate/contracts/primitives';
import type { ReactNode } from 'react';
import { useAction } from '../../../api/hooks';
import {
  Badge,
  Button,
  Chip,
  Select,
  Switch,
  TableCard,
  Untrusted,
  type Column,
} from '../../../ui';
import type { ViewedConnection } from '../viewed-connection';
import { MODES, PERMISSIONS, RISKS } from './words';

const SUMMARY_LENGTH = 200;

export interface ToolProps {
  viewed: ViewedConnection;
  tool: ToolView;
}

function OnSwitch({ viewed, tool }: ToolProps): ReactNode {
  const ticking = useAction('connections.tick');
  const isOn = ticking.isPending ? 'on' in ticking.variables : tool.state === 'on';
  if (tool.state === 'held') return <Chip tone="amber">Held</Chip>;
  if (!viewed.mayManage)
    return <Chip tone={isOn ? 'green' : 'neutral'}>{isOn ? 'On' : 'Off'}</Chip>;
  const tick = (on: boolean): void =>
    ticking.mutate({ id: viewed.connection.id, [on ? 'on' : 'off']: [tool.upstream_name] });
  return <Switch label={tool.upstream_name} hideLabel checked={isOn} onChange={tick} />;
}

function ModeSelect({ viewed, tool: { upstream_name, mode } }: ToolProps): ReactNode {
  const saving = useAction('connections.tools.update');
  if (!viewed.mayManage) return MODES[mode];
  return (
    <Select
      label={`Mode of ${upstream_name}`}
      hideLabel
      options={Object.entries(MODES)}
      value={(saving.isPending && saving.variables.mode) || mode}
      onChange={({ target }) =>
        saving.mutate({ id: viewed.connection.id, upstream_name, mode: target.value as Mode })
      }
    />
  );
}

export function ToolChips({ tool }: { tool: ToolView }): ReactNode {
  const isScoped = tool.agents !== undefined || tool.people !== undefined || tool.teams.length > 0;
  return (
    <div className="row tool-chips">
      <Badge>{PERMISSIONS[tool.permission]}</Badge>
      {tool.risks.map((risk) => (
        <Badge key={risk} tone="red">
          {RISKS[risk]}
        </Badge>
      ))}
      {isScoped && <Badge tone="blue">Scoped</Badge>}
      {tool.rules.length > 0 && <Badge tone="blue">Rules</Badge>}
      {tool.approvers && <Badge tone="blue">Approvers</Badge>}
      {tool.locked && <Badge tone="amber">Locked</Badge>}
    </div>
  );
}

function TickAll({ id, tools }: { id: string; tools: ToolView[] }): ReactNode {
  const ticking = useAction('connections.tick');
  const namesOf = (some: ToolView[]): string[] => some.map(({ upstream_name }) => upstream_name);
  const on = namesOf(tools.filter(({ state, starts_off }) => state === 'off' && !starts_off));
  const off = namesOf(tools.filter(({ state }) => state === 'on'));
  return (
    <>
      {on.length > 0 && (
        <Button small busy={ticking.isPending} onClick={() => ticking.mutate({ id, on })}>
          Turn all on
        </Button>
      )}
      {off.length > 0 && (
        <Button small busy={ticking.isPending} onClick={() => ticking.mutate({ id, off })}>
          Turn all off
        </Button>
      )}
    </>
  );
}

export function ToolGroup(props: {
  title: string;
  tools: ToolView[];
  viewed: ViewedConnection;
  isWhole: boolean;
  onOpen(tool: ToolView): void;
}): ReactNode {
  const { title, tools, viewed, isWhole, onOpen } = props;
  if (tools.length === 0) return null;
  const columns: Column<ToolView>[] = [
    { header: 'On', width: '5.5rem', cell: (tool) => <OnSwitch viewed={viewed} tool={tool} /> },
    {
      header: 'Tool',
      cell: (tool) => (
        <>
          <button className="row-link" onClick={() => onOpen(tool)}>
            <Untrusted code text={tool.upstream_name} />
          </button>
          <small className="one-line">
            <Untrusted text={tool.locked ?? tool.description.slice(0, SUMMARY_LENGTH)} />
          </small>
        </>
      ),
    },
    {
      header: 'Kind',
      width: '14rem',
      hideOnPhone: true,
      cell: (tool) => <ToolChips tool={tool} />,
    },
    {
      header: 'Mode',
      width: '11.5rem',
      hideOnPhone: true,
      cell: (tool) => <ModeSelect viewed={viewed} tool={tool} />,
    },
  ];
  const on = tools.filter(({ state }) => state === 'on').length;
  return (
    <TableCard
      title={title}
      description={isWhole && `${on.toLocaleString()} of ${tools.length.toLocaleString()} on`}
      actions={viewed.mayManage && isWhole && <TickAll id={viewed.connection.id} tools={tools} />}
      label={`${title} tools`}
      rows={tools}
      columns={columns}
      rowKey={({ upstream_name }) => upstream_name}
    />
  );
}
