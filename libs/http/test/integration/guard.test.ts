import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import fc from 'fast-check';
import { Agent, request } from 'undici';
import {
  assertPublicUrl,
  isLoopbackHost,
  isPublicAddress,
  publicLookup,
  publicOnlyConnector,
  resolvePublic,
} from '../../src';

const answering =
  (...addresses: string[]) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));

const refusal = (why: RegExp) => ({
  problem: { code: 'invalid_request', why: expect.stringMatching(why) },
});

describe('an address as it is typed', () => {
  test.each([
    'https://example.com/mcp?x=1',
    'https://EXAMPLE.com.:8443',
    'https://local.example.com',
    'https://8.8.8.8',
    'https://[2606:4700:4700::1111]',
    'https://[64:ff9b::8.8.8.8]',
  ])('%s passes', (url) => {
    expect(() => assertPublicUrl(url)).not.toThrow();
  });

  test.each([
    ...['localhost', 'LOCALHOST.', 'app.localhost', 'mongo', 'printer.local', 'db.corp.internal'],
    ...['127.0.0.1', '127.1', '2130706433', '0x7f000001', '0177.0.0.1', '①②⑦.0.0.1', '127.0.0.1.'],
    ...['0', '10.0.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', '169.254.0.1'],
    ...['168.63.129.16', '198.18.0.1', '224.0.0.1', '255.255.255.255'],
    ...['[::]', '[::1]', '[fe80::1]', '[fd00::1]', '[fec0::1]', '[ff02::1]', '[2001:db8::1]'],
    ...['[::ffff:127.0.0.1]', '[::ffff:a00:1]', '[::10.0.0.1]', '[::ffff:0:a00:1]'],
    ...['[64:ff9b::10.0.0.1]', '[64:ff9b:1::8.8.8.8]', '[2002:a00:1::]', '[2001:0:a00:1::]'],
  ])('%s is not public', (host) => {
    expect(() => assertPublicUrl(`https://${host}/`)).toThrow(/is not on the public internet/);
  });

  test.each(['http://example.com', 'file:///tmp/x', 'example.com', ''])(
    '%j is not HTTPS',
    (url) => {
      expect(() => assertPublicUrl(url)).toThrow(/https:/);
    },
  );

  test('credentials are refused, and not repeated', () => {
    expect(() => assertPublicUrl('https://ann:hunter2@example.com')).toThrow(
      /^The address holds a user name or password.$/,
    );
  });

  test('an IPv4 address is judged alike in every spelling', () => {
    fc.assert(
      fc.property(fc.ipV4(), (address) => {
        const number = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
        const hex = `0x${number.toString(16)}`;
        for (const spelling of [`${number}`, hex, `::ffff:${address}`, `64:ff9b::${address}`]) {
          expect(isPublicAddress(spelling)).toBe(isPublicAddress(address));
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('only this machine is loopback', () => {
    const hosts = ['localhost', '127.0.0.2', '[::1]', 'localhost.example.com', '10.0.0.1'];
    expect(hosts.map(isLoopbackHost)).toEqual([true, true, true, false, false]);
  });
});

describe('a name as it is resolved', () => {
  test('one private address among public ones refuses it, and is not given away', async () => {
    await expect(
      resolvePublic('tools.example', answering('8.8.8.8', '10.0.0.1')),
    ).rejects.toMatchObject(refusal(/^tools.example is not on the public internet.$/));
  });

  test('each lookup is checked, and answers in the form that Node asks for', async () => {
    let address = '8.8.8.8';
    const lookup = publicLookup(() => answering(address)());
    const ask = (all: boolean) =>
      new Promise<unknown[]>((done) => lookup('tools.example', { all }, (...reply) => done(reply)));

    expect(await ask(false)).toEqual([null, '8.8.8.8', 4]);
    expect(await ask(true)).toEqual([null, [{ address: '8.8.8.8', family: 4 }]]);
    address = '127.0.0.1';
    expect((await ask(true))[0]).toMatchObject(refusal(/public/));
  });
});

describe('the connector', () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections += 1;
    socket.destroy();
  });
  const dispatcher = new Agent({
    connect: publicOnlyConnector({ resolve: answering('127.0.0.1') }),
  });

  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(async () => {
    server.close();
    await dispatcher.close();
  });

  test.each([
    ['https://tools.example', /public/],
    ['https://127.0.0.1', /public/],
    ['https://[::ffff:127.0.0.1]', /public/],
    ['http://tools.example', /https/],
  ])('opens no socket for %s', async (origin, why) => {
    const { port } = server.address() as AddressInfo;
    await expect(request(`${origin}:${port}`, { dispatcher })).rejects.toMatchObject(refusal(why));
    expect(connections).toBe(0);
  });
});
