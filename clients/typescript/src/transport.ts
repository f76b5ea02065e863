/** The channel to one server or to several replicas: security, deadlines and retries. */

import { BlockList, isIP } from "node:net";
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

/** PEM content. Without `ca`, Node's authorities; the next two identify the client. */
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

const LOCAL = new BlockList();
LOCAL.addSubnet("127.0.0.0", 8);
LOCAL.addAddress("0.0.0.0");
LOCAL.addSubnet("::", 127, "ipv6");

/** Whether a gRPC target, such as "dns:///localhost:50051", names this machine. */
export function isLocal(target: string): boolean {
  const [first] = target.replace(/^(dns|ipv4|ipv6):(\/\/[^/]*\/)?\/?/, "").split(",");
  const host = first.replace(/:\d+$/, "").replace(/[[\]]/g, "");
  if (isIP(host)) return LOCAL.check(host, isIP(host) === 4 ? "ipv4" : "ipv6");
  return target.startsWith("unix:") || /(^|\.)localhost\.?$/i.test(host);
}

export type Messages = () => Iterable<object> | AsyncIterable<object>;

export class Transport {
  readonly #spread: grpc.Client;
  /** For rounds, which keep to the replica that has cached their collection. */
  readonly #staying: grpc.Client;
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
    const channel = (balancing: object) =>
      new grpc.Client(target, credentials, {
        "grpc.service_config": JSON.stringify({ loadBalancingConfig: [balancing] }),
        "grpc.max_receive_message_length": -1,
        "grpc.initial_reconnect_backoff_ms": 200,
        "grpc.max_reconnect_backoff_ms": 2000,
        "grpc.keepalive_time_ms": 30_000,
        // The default of 30 s outlasts the retries, so a call would not find a replaced replica.
        "grpc.dns_min_time_between_resolutions_ms": 1000,
        // gRPC would send even a call to this machine through https_proxy.
        "grpc.enable_http_proxy": Number(!isLocal(target)),
        ...(tls?.serverName && { "grpc.ssl_target_name_override": tls.serverName }),
      });
    this.#spread = channel({ round_robin: {} });
    this.#staying = channel({ pick_first: { shuffleAddressList: true } });
  }

  close(): void {
    this.#spread.close();
    this.#staying.close();
  }

  /** Every call is safe to repeat, since the server keeps no state. A retry asks for new messages. */
  async call<Reply extends DescMessage>(
    method: DescMethod & { output: Reply },
    messages: Messages,
    { stay = false } = {},
  ): Promise<MessageShape<Reply>[]> {
    const deadline = Date.now() + this.#timeout;
    let giveUp: number | undefined;
    let channel = stay ? this.#staying : this.#spread;
    for (let pause = 100; ; pause = Math.min(2 * pause, 1000)) {
      try {
        return (await this.#attempt(channel, method, messages, deadline)) as MessageShape<Reply>[];
      } catch (error) {
        if (!(error instanceof ReviewRankError && PASSING.has(error.code))) throw error;
        // A server whose memory other calls hold is worth waiting for.
        const busy = error.reason === "MEMORY_BUSY";
        giveUp = busy ? undefined : (giveUp ?? Date.now() + this.#patience);
        if (Date.now() + pause > Math.min(deadline, giveUp ?? deadline)) throw error;
        channel = this.#spread;
      }
      await sleep(pause * (0.5 + Math.random() / 2));
    }
  }

  #attempt(channel: grpc.Client, method: DescMethod, messages: Messages, deadline: number) {
    const call = channel.makeBidiStreamRequest(
      `/${method.parent.typeName}/${method.name}`,
      (bytes: Buffer) => bytes,
      (bytes) => fromBinary(method.output, bytes),
      this.#metadata,
      { deadline },
    );
    const replies: unknown[] = [];
    async function* serialised() {
      for await (const message of messages()) {
        const bytes = toBinary(method.input, create(method.input, message as never));
        yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      }
    }
    const source = Readable.from(serialised());
    return new Promise<unknown[]>((resolve, reject) => {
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
      call.on("end", () => {
        resolve(replies);
        // A round may need no more of a collection that is being repeated.
        source.destroy();
      });
      source.pipe(call as Writable);
    });
  }
}
