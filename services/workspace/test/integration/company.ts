import { listAudit, type AuditEntry } from '@toolgate/contracts/audit';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import type { Issued } from '@toolgate/contracts/workspace';
import { secretOf, startToolgate, type TestToolgate } from '@toolgate/testing';

export type Client = ReturnType<TestToolgate['as']>;

/** One Toolgate for a test file. Each test makes workspaces of its own in it. */
export function useToolgate(processes: 'one' | object = 'one'): () => TestToolgate {
  let toolgate: TestToolgate;
  beforeAll(async () => {
    const people = [{ id: 'founder', role: 'owner' as const }];
    toolgate = await startToolgate({ config: { workspace: { id: 'first' }, people }, processes });
  });
  afterAll(() => toolgate?.stop());
  return () => toolgate;
}

let companies = 0;

/** A workspace with an owner, an admin, a member and an agent, all with fixed secrets. */
export class Company {
  readonly operator: Client;
  readonly owner: Client;
  readonly admin: Client;
  readonly member: Client;
  readonly agent: Client;

  constructor(
    readonly toolgate: TestToolgate,
    readonly id = `company-${(companies += 1)}`,
  ) {
    this.operator = toolgate.as(toolgate.operatorKey);
    this.owner = toolgate.as(this.secret('chief'));
    this.admin = toolgate.as(this.secret('deputy'));
    this.member = toolgate.as(this.secret('clerk'));
    this.agent = toolgate.as(this.secret('scout'));
  }

  static async found(toolgate: TestToolgate, sections: Partial<ConfigInput> = {}) {
    const company = new Company(toolgate);
    await company.apply(sections);
    return company;
  }

  secret(holder: string): string {
    return secretOf(`${this.id} ${holder}`);
  }

  get people() {
    return [
      { id: 'chief', role: 'owner' as const, token: this.secret('chief') },
      { id: 'deputy', role: 'admin' as const, token: this.secret('deputy') },
      { id: 'clerk', role: 'member' as const, token: this.secret('clerk') },
    ];
  }

  get scout() {
    return { id: 'scout', key: this.secret('scout') };
  }

  /** Applies the usual file, with these sections in place of its own. */
  apply(sections: Partial<ConfigInput> = {}): Promise<{ changes: number; issued: Issued[] }> {
    const usual = { workspace: { id: this.id }, people: this.people, agents: [this.scout] };
    return this.operator.run(applyConfig, { config: { ...usual, ...sections } });
  }

  /** Oldest first. */
  async audit(action?: string): Promise<AuditEntry[]> {
    const { items } = await this.owner.run(listAudit, { action, limit: 1000 });
    return items.reverse();
  }
}

/** Whether the gateway knows a key or token. */
export async function works(toolgate: TestToolgate, secret: string): Promise<boolean> {
  const { status } = await toolgate.fetch('/v1/me', { token: secret });
  expect([200, 401, 403]).toContain(status);
  return status !== 401;
}

export async function expectRefusal(request: Promise<unknown>, code: string, why = /./) {
  await expect(request).rejects.toMatchObject({
    problem: { code, why: expect.stringMatching(why) },
  });
}
