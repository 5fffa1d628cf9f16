import { createAccount } from '@nats-io/jwt';
import { signerFrom } from '../../src/bus/key-pairs';

test('a signer gives the signature that the NATS library gives', () => {
  const account = createAccount();
  const message = Buffer.from('claims');
  const signer = signerFrom(Buffer.from(account.getSeed()).toString());
  expect([...signer.sign(message)]).toEqual([...account.sign(message)]);
});
