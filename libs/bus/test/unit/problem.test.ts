import { mongo } from 'mongoose';
import { problemOf } from '../../src';

const inBulk = (cause) => new mongo.MongoBulkWriteError(cause, {} as mongo.BulkWriteResult);
const fromServer = (code) => new mongo.MongoServerError({ message: 'No.', code });

test.each([
  ['unavailable', new mongo.MongoNetworkError('closed')],
  ['unavailable', inBulk(new mongo.MongoNetworkError('closed'))],
  ['unavailable', fromServer(10_107)],
  ['internal', inBulk(fromServer(11_000))],
  ['internal', new TypeError('a slip')],
  ['internal', undefined],
])('a caller is told %s of %p', (code, error) => {
  expect(problemOf(error).code).toBe(code);
});
