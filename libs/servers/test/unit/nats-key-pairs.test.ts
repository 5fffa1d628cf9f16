import { createAccount, fromSeed } from '@nats-io/jwt';
import { asSigner } from '../../src';

test('a signer gives the signature that the NATS library gives', () => {
  const account = createAccount();
  const message = Buffer.from('claims');
  const signer = asSigner(fromSeed(account.getSeed()));
  expect([...signer.sign(message)]).toEqual([...account.sign(message)]);
});
