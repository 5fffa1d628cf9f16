import fc from 'fast-check';
import { getCountries, getExampleNumber } from 'libphonenumber-js';
import examples from 'libphonenumber-js/mobile/examples';
import { findPersonalData } from '../../../src/arguments/personal-data';

const SEEDED = { seed: 20, numRuns: 300 };

const find = (args) => findPersonalData(args, JSON.stringify(args));

const ADDRESSES = [
  'jo@example.com',
  'Write to Jo.Doe+news@mail.example.co.uk.',
  'JO@EXAMPLE.COM',
  '"Jo Doe" <jo_@example.org>',
  '"jo doe"@example.com',
  'mailto:jo@example.com?subject=Hi',
  'https://example.com/find?email=jo@example.com',
  'https://example.com/users/jo@example.com/orders',
  'https://example.com,jo@example.com',
  'exports/jo@example.com.pdf',
  'jo@example.com:hunter2',
  '12345@163.com',
  'jo@1und1.de',
  'jo@acme.test',
  'josé@correo.españa.es',
  'иван@пример.рф',
  '用户@例子.中国',
  '連絡はjo@example.jpまで',
  'jo@xn--e1afmkfd.xn--p1ai',
  'ｊｏ＠ｅｘａｍｐｌｅ．ｃｏｍ',
  'jo\u200b@exam\u00adple.com',
  'jo%40example.com',
  'jo%2540example%252Ecom',
  '100% sure, %ff, jos%C3%A9%40example.com',
  '{"to":"jo\\u0040example.com"}',
  '{"body":"{\\"to\\":\\"jo\\\\u0040example.com\\"}"}',
  'jo%5Cu0040example.com',
  'jo&#64;example&#x2e;com',
];

const PHONE_NUMBERS = [
  '+14155552671',
  '+1 (555) 123-4567',
  '+1.415.555.2671',
  'Reach Jo on +44 (0)20 7946 0958.',
  '(+49) 30 901820',
  '+33 6 12 34 56 78',
  '+376 312 345',
  '+44 20 7946 0958 2026-03-14',
  '0044 20 7946 0958',
  '(415) 555-2671',
  '555-123-4567',
  '415.555.2671',
  'Jo, 415 555 2671, London',
  '1-800-555-0199',
  '415-555-2671x12',
  '2026-03-14 415-555-2671',
  '415-555-2671/415-555-2672',
  'Jo,42,415-555-2671',
  '2026-03-14 020 7946 0958',
  '020 7946 0958',
  '07700 900123',
  '06.12.34.56.78',
  '030/12345678',
  '03-1234-5678',
  '(02) 9374 4000',
  '(11) 91234-5678',
  '8 (495) 123-45-67',
  '138 0013 8000',
  'tel:4155552671',
  'Phone: 612 345 678',
  'my mobile number is 9876543210',
  'call me on 4155552671',
  'https://wa.me/4155552671',
  '{"billingPhone":"4155552671"}',
  '{"phone": 4155552671}',
  '<phone>4155552671</phone>',
  '?q=call+415+555+2671',
  'q%3Dcall%2B415%2B555%2B2671',
  'to=%2B14155552671',
  '%252B44%252020%25207946%25200958',
  '{"note":"Jo\\n415-555-2671"}',
  '415\u2011555\u20112671',
  '+44\u00a020\u00a07946\u00a00958',
  '０３－１２３４－５６７８',
  '+٩٧١٥٠١٢٣٤٥٦٧',
];

const HARMLESS = [
  ...['2026-03-14', '14.03.2026', '03/14/2026', '01-02-2026 10:30', '01.02.2026 10.30', '20260314'],
  ...['2026-03-14T09:30:00.123+01:00', '09:30:00 +0100 2026', '1773480600', '1773480600.123456'],
  ...['01.02.2026 - 05.02.2026', '09.00-17.30', '0 0 12 1 1', '01 02 03 04 05 06 07 08'],
  ...['550e8400-e29b-41d4-a716-446655440000', '01234567-0123-4567-8901-012345678901'],
  ...['4155552671', '0012345678', '120210000000000001', 'act_1234567890', '#4155552671'],
  ...['112-1234567-1234567', 'ORD-415-555-2671', 'order 415-555-2671', 'INV-2026-000123'],
  ...['978-0-306-40615-7', '0-306-40615-2', '02134-1234', 'DE89 3704 0044 0532 0130 00'],
  ...['GB29 NWBK 0161 1331 9268 19', '4242 4242 4242 4242', '1Z 999 AA1 01 2345 6784'],
  ...['1,234,567.89', '1.234.567,89', '1 234 567 890', '+1234567.89', '+12 500 000', '+10000000'],
  ...['+1 000 000 000', '$4155552671', '200 300 4000', '100-200-3000'],
  ...['37.7749295, -122.4194155', '+40.7127753 -74.0059728', '+48.858370123456'],
  ...['10.0.19045.3803', '1.0.0+20130313144700', 'v120.0.6099.109', '+2026-03-14 10'],
  ...['192.168.100.200', '010.001.002.003', '203.113.255.1:8080', '2001:db8::8a2e:370:7334'],
  ...['package@1.2.3', 'package@1.x', 'package@1.0.0-beta.dev', '@scope/pkg@latest'],
  ...['actions/checkout@v4.1.1', 'logo@2x.png', 'logo@1.5x.mov', 'getty@tty1.service'],
  ...['git@github.com:org/repo.git', 'ssh://git@github.com/org/repo', 'ssh -p 22 root@example.com'],
  ...['scp a deploy@example.com:/srv', 'postgres://app:pw@db.example.com/app', 'root@10.0.0.1'],
  ...['image@sha256:0123456789012345678901234567890123456789', 'https://medium.com/@jo.design'],
  ...['@app.post("/")', '+@pytest.mark.io', '{"code":"x\\n@app.post"}', 'y = x@self.weight'],
  ...[
    '@@ -1234,567 +1234,568 @@',
    'total = n+1234567890',
    'n + 946684800000',
    'M 100 200 300 4000 L 10 20',
  ],
  ...['hotel 4155552671', 'phone_number_id=106540352242922', 'iPhone 1234567'],
];

describe('text', () => {
  test.each([...ADDRESSES, ...PHONE_NUMBERS])('%s is found', (text) => {
    expect(find({ text })).toEqual(['text']);
  });

  test.each(HARMLESS)('%s passes', (text) => {
    expect(find({ text })).toEqual([]);
  });

  test("each country's example number is found with its calling code, or under a phone key", () => {
    const numbers = getCountries().map((country) => getExampleNumber(country, examples));
    const missed = (argsOf) => numbers.map(argsOf).filter((args) => find(args).length === 0);
    expect(numbers.length).toBeGreaterThan(200);
    expect(missed((number) => ({ text: `Ask ${number.formatInternational()}.` }))).toEqual([]);
    expect(missed((number) => ({ text: number.number }))).toEqual([]);
    expect(missed((number) => ({ phone: number.number.slice(1) }))).toEqual([]);
  });
});

describe('fields', () => {
  test.each([
    [{ phone: '4155552671' }, 'phone'],
    [{ mobile: 4155552671 }, 'mobile'],
    [{ Tel: '555-2671' }, 'Tel'],
    [{ phone: '+1.4155552671' }, 'phone'],
    [{ billingPhoneNumber2: '4155552671' }, 'billingPhoneNumber2'],
    [{ 'Phone (work)': '4155552671' }, '["Phone (work)"]'],
    [{ mobilephone: '4155552671' }, 'mobilephone'],
    [{ phones: ['none', '4155552671'] }, 'phones[1]'],
    [{ phone: { id: '1234567890', number: '4155552671' } }, 'phone.number'],
    [{ filter: { propertyName: 'phone', value: '4155552671' } }, 'filter.value'],
    [{ user_id: '+14155552671' }, 'user_id'],
    [{ a: [{ b: [['jo@example.com']] }] }, 'a[0].b[0][0]'],
    [{ people: { 'jo@example.com': { role: 'admin' } } }, 'people.<key>'],
    [{ 'jo%40example.com': { cc: 'al@example.com' } }, '<key>', '<key>.cc'],
    [{ phones: { '4155552671': true } }, 'phones.<key>'],
    [JSON.parse('{"__proto__":"jo@example.com"}'), '__proto__'],
  ])('%j is found', (args, ...paths) => {
    expect(find(args)).toEqual(paths);
  });

  test.each([
    { id: 4155552671, amount: 1234567.89 },
    { customer_id: '415-555-2671', orderNumber: '020-7946-0958' },
    { phone_number_id: '106540352242922', phone_verified_at: 1773480600 },
    { hotel: '4155552671', microphone: '12345678', mobile: true },
    { phone: '2026-03-14' },
    { clicks: { mobile: 1234.5678 } },
  ])('%j passes', (args) => {
    expect(find(args)).toEqual([]);
  });

  test('escapes in the request itself hide nothing', () => {
    for (const json of ['{"to":"jo\\u0040example.com"}', '{"to":"030\\/123\\/45678"}']) {
      expect(findPersonalData(JSON.parse(json), json)).toEqual(['to']);
    }
  });

  test('at most ten paths are given, each of bounded length', () => {
    let args = { list: Array(1000).fill('jo@example.com') };
    for (let depth = 0; depth < 60; depth += 1) args = { ['k'.repeat(60)]: args };
    expect(find(args).map((path) => path.length)).toEqual(Array(10).fill(200));
  });

  test.each(['a', 'a@', '1 ', '%25', '\\', '=a'])('data is found after 1 MB of %j', (unit) => {
    const text = `${unit.repeat(1_000_000 / unit.length)}, 415-555-2671`;
    expect(find({ text })).toEqual(['text']);
  });
});

describe('properties', () => {
  const personal = fc.constantFrom('jo.doe@example.com', 'zoë@example.de', '+44 20 7946 0958');
  const wrapping = fc.constantFrom(
    encodeURIComponent,
    (text) => JSON.stringify({ text }),
    (text) => `see ${text}, thanks`,
    (text) => new URLSearchParams({ q: text }).toString(),
    (text) => text.replace(/[@+]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`),
  );

  test('data is found through any three wrappings, as value or key, and is never repeated', () => {
    const property = fc.property(personal, fc.array(wrapping, { maxLength: 3 }), (data, wraps) => {
      const text = wraps.reduce((inner, wrap) => wrap(inner), data);
      expect(find({ a: [text] })).toEqual(['a[0]']);
      expect(find({ a: { [text]: 1 } })).toEqual(['a.<key>']);
    });
    fc.assert(property, SEEDED);
  });

  test('generated ids, times, amounts, versions, addresses and coordinates pass', () => {
    const upTo = (max) => fc.nat({ max });
    const harmless = fc.oneof(
      fc.uuid(),
      fc.ulid(),
      fc.ipV4(),
      fc.ipV6(),
      fc.bigInt({ min: 0n, max: 10n ** 20n }).map(String),
      fc.double().map(String),
      fc
        .date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })
        .chain((date) =>
          fc.constantFrom(
            date.toISOString(),
            date.toUTCString(),
            date.toLocaleString('de-DE'),
            date.toLocaleString('en-GB'),
          ),
        ),
      fc
        .tuple(upTo(2e9), fc.constantFrom('en', 'de', 'fr'))
        .map(([cents, locale]) => (cents / 100).toLocaleString(locale)),
      fc.tuple(upTo(200), upTo(99), upTo(9999)).map((parts) => `pkg@${parts.join('.')}`),
      fc.tuple(upTo(9e8), upTo(18e8)).map(([north, west]) => `+${north / 1e7}, -${west / 1e7}`),
    );
    const property = fc.property(fc.array(harmless, { maxLength: 4 }), (texts) => {
      expect(find({ texts, joined: texts.join(', ') })).toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });

  test('any escapes at all are read without an error', () => {
    const piece = fc.oneof(
      fc.nat({ max: 255 }).map((byte) => `%${byte.toString(16).padStart(2, '0')}`),
      fc.constantFrom('%ed', '%e0', '%a0', '%80', '%', '\\', '\\ud800', '&#99999;', '\ud800'),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      expect(find({ text: `${pieces.join('')} jo@example.com` })).toEqual(['text']);
    });
    fc.assert(property, SEEDED);
  });
});
