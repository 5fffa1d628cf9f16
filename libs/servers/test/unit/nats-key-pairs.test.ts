import { createAccount, createOperator, fromSeed } from '@nats-io/jwt';
import { asSigner, newUser } from '../../src';

test('a signer gives the signature that the NATS library gives', () => {
  const account = createAccount();
  const message = Buffer.from('claims');
  const signer = asSigner(fromSeed(account.getSeed()));
  expect([...signer.sign(message)]).toEqual([...account.sign(message)]);
});

test('a public key is the one that the NATS library works out from the seed', () => {
  for (const pair of [newUser(), asSigner(createAccount()), asSigner(createOperator())]) {
    expect(pair.getPublicKey()).toBe(fromSeed(pair.getSeed()).getPublicKey());
  }
});
