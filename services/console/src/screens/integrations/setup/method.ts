import type { Input } from '@toolgate/client';
import type { AppView, Badge } from '@toolgate/contracts';
import type { ReactNode } from 'react';
import type { Values } from '../../../ui';

export type Entry = NonNullable<AppView['app']>;
export type Setup = Omit<Input<'connections.create'>, 'id'>;

/** One way to connect an app: its fields, and the set-up that they give. */
export interface Method {
  label: string;
  /** Where it differs from the app's own. */
  badge?: Badge;
  Fields(props: { app?: Entry; isPersonal: boolean }): ReactNode;
  read(values: Values, app?: Entry): Setup | Promise<Setup>;
}
