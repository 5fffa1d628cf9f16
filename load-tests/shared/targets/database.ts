import mongoose from 'mongoose';
import { onCleanUp } from '../run-and-clean-up';

export type Database = mongoose.mongo.Db;

export function openDatabase(url: string): Database {
  const client = new mongoose.mongo.MongoClient(url);
  onCleanUp(() => client.close());
  return client.db(new URL(url).pathname.slice(1) || 'toolgate');
}
