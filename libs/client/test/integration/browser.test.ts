import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { build } from 'esbuild';
import { endpointOf } from '../../src/operations';

test('the HTTP client bundles for a browser, small and without zod, NATS or Node', async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ['libs/client/src/index.ts'],
    tsconfig: 'tsconfig.base.json',
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  expect(inputs.filter(([path, use]) => use.bytesInOutput && /zod|nats/.test(path))).toEqual([]);
  expect(outputFiles[0].contents.length).toBeLessThan(40_000);
});

test('the table of routes is that of the contracts: if not, run `npm run reference`', () => {
  for (const operation of PUBLIC_OPERATIONS) {
    const { route, isDownload, ...rest } = endpointOf(operation);
    expect(endpointOf(operation.name)).toEqual({
      ...rest,
      route: { method: route.method, path: route.path },
      isDownload: isDownload || undefined,
    });
  }
});
