import { jest } from '@jest/globals';
import { testServers } from '@toolgate/testing';
import mongoose from 'mongoose';
import { DatabaseClock } from '../../src';

const trueNow = Date.now;

/** Sets this process's clock wrong by so much. MongoDB's stays right. */
export function skewClock(byMs: number) {
  jest.spyOn(Date, 'now').mockImplementation(() => trueNow() + byMs);
}

/** A database for the calling test file. Each `newClock` stands for another replica's. */
export function useDatabase() {
  let servers, client;
  let collections = 0;
  beforeAll(async () => {
    servers = await testServers();
    client = new mongoose.mongo.MongoClient(servers.env.MONGODB_URL);
  });
  afterEach(() => jest.restoreAllMocks());
  afterAll(async () => {
    await client?.close();
    await servers?.stop();
  });
  return {
    newCollection: () => client.db().collection(`collection_${collections++}`),
    newClock: () => new DatabaseClock(client.db()),
  };
}
