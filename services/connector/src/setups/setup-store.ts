import {
  appNamed,
  appOfKind,
  faultOfChoice,
  setupOfApp,
  type AppChoice,
} from '@toolgate/catalogue';
import { splitSetup, type Connection, type Setups } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import type { RecordReader, Sealer } from '@toolgate/service';
import { z } from 'zod';
import {
  privateRecords,
  type Adapter,
  type Adapters,
  type FileSection,
  type Place,
  type StoredSetup,
} from '../adapter';

/** By connection id. */
export const SEALED_SETUPS = privateRecords('sealed_address', z.string());

type Identity = Pick<Connection, 'kind' | 'worker_group' | 'host' | 'badge' | 'sign_in' | 'app'>;

/** A connection's own set-up, or else the one that its app stands for. */
export function setupOf(fields: AppChoice & Setups): Setups | undefined {
  const fault = faultOfChoice(fields);
  if (fault !== undefined) throw new ToolgateError('invalid_request', { why: `${fault}.` });
  const app = appNamed(fields.app);
  return splitSetup(fields).setup ?? (app && setupOfApp(app, fields));
}

/** Seals and opens connections' set-ups, and asks their adapters what they mean. */
export class SetupStore {
  /** By the name of the kind, which is also the id of its one connection. */
  readonly sections = new Map<string, FileSection<unknown>>();

  constructor(
    readonly sealer: Sealer,
    readonly adapters: Adapters,
  ) {
    for (const [kind, { section }] of Object.entries(adapters)) {
      if (section) this.sections.set(kind, section);
    }
  }

  seal({ workspace, id }: Place, setup: StoredSetup): string {
    return this.sealer.seal(setup, `${workspace}/${id}`);
  }

  open({ workspace, id }: Place, sealed: string): StoredSetup {
    return this.sealer.open<StoredSetup>(sealed, `${workspace}/${id}`);
  }

  async read(records: RecordReader, place: Place): Promise<StoredSetup> {
    const sealed = await records.get(SEALED_SETUPS, place.workspace, place.id);
    return this.open(place, found(sealed, `address for ${place.id}`));
  }

  /** `fields` is the part of the set-up that stands under the kind's name, which the adapter takes. */
  kindOf(setup: StoredSetup): { kind: keyof Adapters; adapter: Adapter<unknown>; fields: unknown } {
    const kinds = Object.keys(this.adapters) as (keyof Adapters)[];
    const kind = kinds.find((each) => setup[each] !== undefined) as keyof Adapters;
    return { kind, adapter: this.adapters[kind], fields: setup[kind] };
  }

  /**
   * What may be shown of a set-up, with the app that it is. A claimed app counts only where the
   * catalogue knows no better, and never earns a badge.
   */
  identify(setup: StoredSetup): Identity {
    const { kind, adapter, fields } = this.kindOf(setup);
    const { worker_group, host, badge = 'not_verified', app: listed } = adapter.describe(fields);
    const app = listed ?? (appOfKind(kind) ?? appNamed(setup.app))?.id;
    return { kind, worker_group, host, badge, sign_in: adapter.signIn?.(fields)?.sign_in, app };
  }

  /** What people agreed to when they signed in: where their tokens go, and for which app. */
  signInTerms(setup: StoredSetup): string {
    const { kind, adapter, fields } = this.kindOf(setup);
    const { server, sign_in, client_id, scopes } = adapter.signIn?.(fields) ?? {};
    const destination = [kind, adapter.describe(fields).host, adapter.urls?.(fields)];
    return JSON.stringify([destination, server, sign_in, client_id, scopes]);
  }
}
