import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ServiceName } from '@toolgate/contracts/primitives';
import { temporaryDirectory, waitFor } from '@toolgate/testing';
import { parseAllDocuments } from 'yaml';
import { deploy, readEnv, setFirstPassword, tool } from './deployed';

const CHART = 'charts/toolgate';
const INSTALL_MS = 300_000;
const SERVICES = [...ServiceName.options].sort();

async function template(...settings: string[]) {
  const flags = settings.flatMap((setting) => ['--set', setting]);
  const text = await tool('helm', ['template', 'toolgate', CHART, ...flags]);
  const all = parseAllDocuments(text).map((document) => {
    expect(document.errors).toEqual([]);
    return document.toJS();
  });
  return (kind: string) => all.filter((object) => object?.kind === kind);
}

const componentOf = ({ metadata }) => metadata.labels['app.kubernetes.io/component'];

beforeAll(() => tool('helm', ['lint', '--strict', CHART]), INSTALL_MS);

test('each service has its probes, resources, budget and a user that is not root', async () => {
  const all = await template('ingress.enabled=true', 'podMonitor.enabled=true');
  expect(all('Deployment').map(componentOf)).toEqual(SERVICES);
  expect(all('PodDisruptionBudget').map(componentOf)).toEqual(SERVICES);
  for (const { spec } of all('Deployment')) {
    expect(spec.template.spec).toMatchObject({
      securityContext: { runAsNonRoot: true },
      containers: [
        {
          readinessProbe: { httpGet: { path: '/readyz' } },
          livenessProbe: { httpGet: { path: '/healthz' } },
          resources: { requests: { memory: '256Mi' } },
        },
      ],
    });
  }
  const unfixed = all('Deployment').filter(({ spec }) => spec.replicas === undefined);
  expect(unfixed.map(componentOf)).toEqual(all('HorizontalPodAutoscaler').map(componentOf));
  const open = all('NetworkPolicy').filter(({ spec }) => spec.egress?.length === 1);
  expect(open.map(componentOf)).toEqual(['approval', 'connector', 'gateway', 'workspace']);
  expect([all('Secret').length, all('Ingress').length, all('PodMonitor').length]).toEqual([
    0, 1, 1,
  ]);
});

test.each(['nats.url=nats://nats:4222', 'services.polcy.replicas=2', 'defaults.replicas=0'])(
  'the schema refuses %s',
  (setting) => expect(template(setting)).rejects.toThrow('schema'),
);

test('the rendered services start on NATS over TLS, and stop being ready without it', async () => {
  const [cert, key] = ['ca.crt', 'key.pem'].map((file) => join(temporaryDirectory(), file));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext'.split(' ');
  const names = 'subjectAltName=DNS:localhost,IP:127.0.0.1';
  execFileSync('openssl', [...request, names, '-keyout', key, '-out', cert], { stdio: 'ignore' });

  async function render(secrets: string) {
    const all = await template('caSecret=ca', 'nats.streamReplicas=1');
    const entryOf = (workload) => {
      const [{ command, env, envFrom }] = workload.spec.template.spec.containers;
      const secret = readEnv(secrets, envFrom[0].secretRef.name.replace('toolgate-', ''));
      const plain = Object.fromEntries(env.map(({ name, value }) => [name, value]));
      return [componentOf(workload), { command, env: { ...secret, ...plain } }];
    };
    return {
      ...Object.fromEntries(all('Job').map(entryOf)),
      services: Object.fromEntries(all('Deployment').map(entryOf)),
      config: all('ConfigMap')[0].data['toolgate.yaml'],
    };
  }

  const site = await deploy(render, {
    natsSettings: `tls { cert_file: "${cert}", key_file: "${key}" }`,
    files: { '/etc/toolgate/ca/ca.crt': cert },
  });
  try {
    expect((await setFirstPassword(site)).status).toBe(200);
    const probe = async () => (await fetch(`${site.services.policy.health}/readyz`)).status;
    expect(await probe()).toBe(200);
    // Frozen, it keeps its connections open: only the read models can tell.
    site.nats.child.kill('SIGSTOP');
    await waitFor(async () => (await probe()) === 503, { timeoutMs: 30_000 });
    site.nats.child.kill('SIGCONT');
    await waitFor(async () => (await probe()) === 200, { timeoutMs: 30_000 });
  } finally {
    await site.stop();
  }
}, 180_000);
