import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import type { Database } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { entriesOf, HASH_LENGTH, type Head, type Segment } from '../chain/chain';

/** Where a backup's audit logs begin and end, which tells how a database is related to it. */
export class LogHistory {
  private readonly heads = new Map<string, Head>();
  /** The hash of the deployment's first entry, which no other deployment has. */
  private origin?: string;

  /** Takes each of the backup's documents, and parses only those that it needs. */
  take(collection: string, parse: () => mongo.Document): void {
    if (collection === 'audit_log_heads') {
      const { workspace, sequence, hash } = parse();
      this.heads.set(workspace, { sequence, hash });
    } else if (collection === 'audit_log' && this.origin === undefined) {
      const { workspace, first, lines } = parse() as Segment;
      if (workspace === DEPLOYMENT && first === 1) this.origin = lines.slice(0, HASH_LENGTH);
    }
  }

  /** Whether the audit service's database is of the deployment that the backup was taken of. */
  async sharesOriginWith(database: Database): Promise<boolean> {
    const first = { sequence: 1, hash: this.origin ?? '' };
    return holds(database, DEPLOYMENT, first);
  }

  /** Whether each log there goes on from where the backup's ends, but for deleted workspaces'. */
  async isContinuedIn(database: Database, deleted: Set<string>): Promise<boolean> {
    for (const [workspace, head] of this.heads) {
      if (!deleted.has(workspace) && !(await holds(database, workspace, head))) return false;
    }
    return true;
  }
}

async function holds(database: Database, workspace: string, head: Head): Promise<boolean> {
  const segment = await database
    .storedAs<Segment>('log')
    .findOne({ workspace, first: { $lte: head.sequence } }, { sort: { first: -1 } });
  return segment !== null && entriesOf(segment).some(({ hash }) => hash === head.hash);
}
