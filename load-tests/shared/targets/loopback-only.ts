// Loaded ahead of supergateway, which has no option for its address and would listen on every one.
import { Server } from 'node:net';

const listen = Server.prototype.listen;

Server.prototype.listen = function (this: Server, port: unknown, ...rest: unknown[]): Server {
  return Reflect.apply(listen, this, [port, '127.0.0.1', ...rest]);
};
