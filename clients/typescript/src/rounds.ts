/** Carrying a round to the server, with as little of its collection as the server needs. */

import type { DescMessage, DescMethod } from "@bufbuild/protobuf";
import { status } from "@grpc/grpc-js";
import { decode, encode, type Input } from "./codec.js";
import { allChunks, type Batches, type Documents } from "./documents.js";
import { invalid, ReviewRankError } from "./errors.js";
import type { RoundCollection } from "./generated/reviewrank/v1/rounds_pb.js";
import type {
  CodingRoundRequest,
  ReviewRoundRequest,
} from "./generated/reviewrank/v1/service_pb.js";
import { type Model, modelSource } from "./models.js";
import type { Transport } from "./transport.js";

export type Collection = Omit<Input<RoundCollection>, "documents" | "model" | "repeatAfter"> & {
  /** They may be sent more than once, so batches come from a function that starts them. */
  documents?: Documents | (() => Batches);
  model?: Model;
};
export type RoundRequest<Message> = Omit<Input<Message>, "collection" | "packed"> & {
  collection: Collection;
};
export type ReviewRequest = RoundRequest<ReviewRoundRequest>;
export type CodingRequest = RoundRequest<CodingRoundRequest>;

// More passes over a repeated collection than any round makes.
const MOST_REPEATS = 20;

export async function sendRound<Reply extends DescMessage>(
  transport: Transport,
  call: DescMethod & { output: Reply },
  request: { collection: Collection },
) {
  const { key, documents, model: given, ...rest } = request.collection;
  const model = given === undefined ? undefined : modelSource(given);
  if (documents && (Symbol.iterator in documents || Symbol.asyncIterator in documents)) {
    throw invalid("collection.documents", "give { texts }, or a function that starts the batches");
  }
  const chunks = () => allChunks(typeof documents === "function" ? documents() : documents!);

  async function send(collection: object, passes = 0) {
    async function* messages() {
      yield* encode(call.input, { ...request, collection });
      for (let pass = 0; pass < passes; pass++) {
        for await (const chunk of chunks()) yield { collection: { documents: chunk.message } };
      }
    }
    return decode<Reply>(call.output, await transport.call(call, messages, { stay: true }));
  }

  if (!documents) return send({ ...rest, key, model });
  if (key) {
    try {
      // A server that still has the collection is likely to have its model too.
      return await send({ key, model: model && { ...model, content: undefined } });
    } catch (error) {
      if (!(error instanceof ReviewRankError && error.code === status.NOT_FOUND)) throw error;
    }
  }
  try {
    return await send({ ...rest, model }, 1);
  } catch (error) {
    if (!(error instanceof ReviewRankError && error.reason === "COLLECTION_TOO_LARGE")) throw error;
  }
  let repeatAfter = 0;
  for await (const chunk of chunks()) repeatAfter += chunk.rows;
  return send({ ...rest, model, repeatAfter }, MOST_REPEATS);
}
