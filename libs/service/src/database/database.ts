import { DatabaseClock } from '@toolgate/durable';
import mongoose, { Schema, type Connection, type Model, type mongo } from 'mongoose';
import { keepDriverSetsYoung } from './driver-sets';

/** A process on its own servers takes no leases, so this name is the only sign that it runs. */
export const SELF_CONTAINED_APP = 'toolgate start';

export async function connectDatabase(url: string, appName = 'toolgate'): Promise<Connection> {
  const namesDatabase = /^[^/]+\/\/[^/]+\/[^?]/.test(url);
  const connection = await mongoose
    .createConnection(url, {
      dbName: namesDatabase ? undefined : 'toolgate',
      appName,
      serverSelectionTimeoutMS: 5000,
      // Whatever must happen once is decided by a write, so each write has to outlast a crash.
      writeConcern: { w: 'majority', journal: true },
      ignoreUndefined: true,
      bufferCommands: false,
    })
    .asPromise();

  const hello = await connection.getClient().db().admin().command({ hello: 1 });
  if (hello.setName === undefined && hello.msg !== 'isdbgrid') {
    await connection.close();
    throw new Error('it is not a replica set, which transactions need. One member is enough');
  }
  keepDriverSetsYoung(connection.getClient());
  return connection;
}

/** A service's own small facts: its format version, leases, counters and positions. */
export interface Fact extends mongo.Document {
  _id: string;
}

const ISOLATION = { readConcern: 'snapshot' } as const;

/** One service's collections. Their names start with the service's, and no other touches them. */
export class Database {
  readonly facts: mongo.Collection<Fact>;
  readonly clock: DatabaseClock;
  private readonly erasable: mongo.Collection[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly service: string,
    private readonly declared: string[],
  ) {
    this.facts = (connection.db as mongo.Db).collection<Fact>(`${service}_facts`);
    this.clock = new DatabaseClock(connection.db as mongo.Db);
  }

  /** Documents with a `workspace` are erased when that workspace is deleted. */
  async collection<Document>(name: string, schema: Schema<Document>): Promise<Model<Document>> {
    if (!this.declared.includes(name)) {
      throw new Error(`The ${this.service} service opens "${name}". Add it to its needs.`);
    }
    const fullName = `${this.service}_${name}`;
    schema.set('versionKey', false).set('minimize', false);
    const model = this.connection.model<Document>(fullName, schema, fullName, {
      overwriteModels: true,
    });
    await model.init();
    if (schema.path('workspace')) this.erasable.push(model.collection as mongo.Collection);
    return model;
  }

  /** The same without a model around each document, for writing thousands a second. */
  async bulkCollection<Document extends mongo.Document>(
    name: string,
    schema: Schema<Document>,
  ): Promise<mongo.Collection<Document>> {
    await this.collection(name, schema);
    return this.storedAs(name);
  }

  /** A collection as it is, without making it or its indexes. */
  storedAs<Document extends mongo.Document>(name: string): mongo.Collection<Document> {
    return (this.connection.db as mongo.Db).collection<Document>(`${this.service}_${name}`);
  }

  /** `work` is run again if it meets another transaction, so it must have no other effects. */
  transaction<Result>(work: (session: mongo.ClientSession) => Promise<Result>): Promise<Result> {
    return this.connection
      .getClient()
      .withSession((session) => session.withTransaction(work, ISOLATION));
  }

  /** Stores `value` the first time, and answers with what is stored. */
  async settle<Value>(id: string, value: Value): Promise<Value> {
    const fact = await this.facts.findOneAndUpdate(
      { _id: id },
      { $setOnInsert: { value } },
      { upsert: true, returnDocument: 'after' },
    );
    return fact?.value as Value;
  }

  async erase(workspace: string): Promise<void> {
    for (const collection of this.erasable) await collection.deleteMany({ workspace });
  }
}

export { Schema };
