/** The channel to one server or to several replicas: security, deadlines and retries. */

import { Readable, type Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";
import { fromRpc, ReviewRankError } from "./errors.js";

/** PEM content. Without `ca`, the system's authorities; the next two identify the client. */
export interface Tls {
  ca?: Buffer;
  certificate?: Buffer;
  key?: Buffer;
  /** The name on the server's certificate, if it is not the host that is dialled. */
  serverName?: string;
}

export interface Options {
  token?: string;
  tls?: Tls;
  /** Each call's deadline. Default 900. */
  timeoutSeconds?: number;
  /** How long a call is retried while no server answers, or all are busy. Default 10. */
  retrySeconds?: number;
}

// gRPC cancels a call that arrives just as its server stops.
const PASSING = new Set([grpc.status.UNAVAILABLE, grpc.status.CANCELLED]);

export class Transport {
  readonly #channel: grpc.Client;
  readonly #metadata = new grpc.Metadata();
  readonly #timeout: number;
  readonly #patience: number;

  constructor(target: string, { token, tls, timeoutSeconds = 900, retrySeconds = 10 }: Options) {
    this.#timeout = 1000 * timeoutSeconds;
    this.#patience = 1000 * retrySeconds;
    if (token) this.#metadata.set("authorization", `Bearer ${token.trim()}`);
    const credentials = tls
      ? grpc.credentials.createSsl(tls.ca, tls.key, tls.certificate)
      : grpc.credentials.createInsecure();
    this.#channel = new grpc.Client(target, credentials, {
      "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
      "grpc.max_receive_message_length": -1,
      "grpc.initial_reconnect_backoff_ms": 200,
      "grpc.max_reconnect_backoff_ms": 2000,
      "grpc.keepalive_time_ms": 30_000,
      ...(tls?.serverName && { "grpc.ssl_target_name_override": tls.serverName }),
    });
  }

  close(): void {
    this.#channel.close();
  }

  /** Every call is safe to repeat, since the server keeps no state. A retry asks for new messages. */
  async call<Reply extends DescMessage>(
    method: DescMethod & { output: Reply },
    messages: () => Iterable<object>,
  ): Promise<MessageShape<Reply>[]> {
    const deadline = Date.now() + this.#timeout;
    let giveUp: number | undefined;
    for (let pause = 100; ; pause = Math.min(2 * pause, 1000)) {
      try {
        return (await this.#attempt(method, messages(), deadline)) as MessageShape<Reply>[];
      } catch (error) {
        giveUp ??= Math.min(deadline, Date.now() + this.#patience);
        const passing = error instanceof ReviewRankError && PASSING.has(error.code);
        if (!passing || Date.now() + pause > giveUp) throw error;
      }
      await sleep(pause * (0.5 + Math.random() / 2));
    }
  }

  #attempt(method: DescMethod, messages: Iterable<object>, deadline: number): Promise<unknown[]> {
    const call = this.#channel.makeBidiStreamRequest(
      `/${method.parent.typeName}/${method.name}`,
      (bytes: Buffer) => bytes,
      (bytes) => fromBinary(method.output, bytes),
      this.#metadata,
      { deadline },
    );
    function* serialised() {
      for (const message of messages) {
        const bytes = toBinary(method.input, create(method.input, message as never));
        yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      }
    }
    const source = Readable.from(serialised());
    const replies: unknown[] = [];
    return new Promise((resolve, reject) => {
      // Cancelled rather than ended, so that no answer is given to half of a request.
      source.on("error", (error) => {
        reject(error);
        call.cancel();
      });
      call.on("error", (error: grpc.ServiceError) => {
        reject(fromRpc(error));
        source.destroy();
      });
      call.on("data", (reply) => replies.push(reply));
      call.on("end", () => resolve(replies));
      source.pipe(call as Writable);
    });
  }
}
