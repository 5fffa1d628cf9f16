import type { Input } from '@toolgate/client';
import type { ConnectionView } from '@toolgate/contracts/connector';
import type { AppView } from '@toolgate/contracts/policy';
import type { Badge } from '@toolgate/contracts/primitives';
import type { ReactNode } from 'react';
import type { Values } from '../../../ui';

export type Entry = NonNullable<AppView['app']>;
export type Setup = Omit<Input<'connections.create'>, 'id'>;

export interface FieldsProps {
  app?: Entry;
  isPersonal: boolean;
  /** The connection whose set-up is being replaced. */
  present?: ConnectionView;
}

/** One way to connect an app: its fields, and the set-up that they give. */
export interface Method {
  label: string;
  /** Where it differs from the app's own. */
  badge?: Badge;
  Fields(props: FieldsProps): ReactNode;
  read(values: Values, app?: Entry): Setup | Promise<Setup>;
}
