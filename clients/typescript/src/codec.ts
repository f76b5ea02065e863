/** Plain objects to and from streams of messages, led by the protos' own descriptors. */

import {
  type DescField,
  type DescMessage,
  isFieldSet,
  type Message,
  type MessageShape,
  ScalarType,
} from "@bufbuild/protobuf";
import {
  type ArrayInput,
  CHUNK_BYTES,
  isArrayKind,
  packInPieces,
  type Table,
  toTable,
  unpack,
} from "./arrays.js";
import { chunks, type Documents, textChunks, type Texts, unpackTexts } from "./documents.js";
import { invalid } from "./errors.js";
import type { Flags, Floats, Integers, Strings } from "./generated/reviewrank/v1/arrays_pb.js";
import type { Documents as DocumentsMessage } from "./generated/reviewrank/v1/documents_pb.js";

type Fields<M> = Omit<M, "$typeName" | "$unknown">;
type ArrayMessage = Floats | Integers | Flags;

/** What a caller gives for the message `M`. Every field is optional. */
export type Input<M> = M extends ArrayMessage
  ? ArrayInput
  : M extends DocumentsMessage | Strings
    ? M extends Strings
      ? Texts
      : Documents
    : M extends Message
      ? { [Name in keyof Fields<M>]?: Input<M[Name]> }
      : M extends (infer Item)[]
        ? readonly Input<Item>[]
        : M extends bigint
          ? number | bigint
          : M;

/** What a caller gets for the message `M`. An array that the server left unset is empty. */
export type Result<M> = M extends Strings
  ? string[]
  : M extends Message
    ? { [Name in Exclude<keyof Fields<M>, ArrayNames<M>>]: Result<M[Name]> } & {
        [Name in ArrayNames<M>]: Name extends typeof HASHES
          ? Table<BigInt64Array>
          : Values<M[Name]>;
      }
    : M extends (infer Item)[]
      ? Result<Item>[]
      : M extends bigint
        ? number
        : M;

type ArrayNames<M> = {
  [Name in keyof M]-?: NonNullable<M[Name]> extends ArrayMessage ? Name : never;
}[keyof M];

type Values<M> =
  NonNullable<M> extends Floats
    ? Table<Float32Array | Float64Array>
    : NonNullable<M> extends Flags
      ? Table<Uint8Array>
      : Table<Int8Array | Int32Array | Float64Array>;

// The one array whose 64-bit integers do not fit a number.
const HASHES = "fingerprints";

type Plain = Record<string, any>;

/** `value` as messages: first every setting, then each array in pieces. */
export function* encode(schema: DescMessage, value: Plain): Generator<Plain> {
  const later: Iterable<Plain>[] = [];
  yield settings(schema, value, "", (piece) => piece, later);
  for (const pieces of later) yield* pieces;
}

function settings(
  schema: DescMessage,
  value: Plain,
  prefix: string,
  enclose: (piece: Plain) => Plain,
  later: Iterable<Plain>[],
): Plain {
  if (typeof value !== "object") throw invalid(prefix.slice(0, -1), `must be a ${schema.name}`);
  // A misspelt budget or rule must not be dropped in silence.
  const unknown = Object.keys(value).find((name) => !(name in schema.field) && name[0] !== "$");
  if (unknown) throw invalid(prefix + unknown, "there is no such field");
  const message: Plain = {};
  for (const field of schema.fields) {
    const [name, path] = [field.localName, prefix + field.name];
    const item = value[name];
    if (item === undefined || item === null) continue;
    const within = (piece: unknown) => enclose({ [name]: piece });
    const pieces = piecesOf(field, item, path);
    if (pieces) {
      later.push(mapped(pieces, within));
    } else if (field.fieldKind === "message") {
      message[name] = settings(field.message, item, `${path}.`, within, later);
    } else if (field.fieldKind === "list") {
      if (!Array.isArray(item)) throw invalid(path, "must be a list");
      message[name] = item.map((each) => listed(field, each, path));
    } else {
      message[name] = scalar(field, item);
    }
  }
  return message;
}

/** An item of a list goes whole, since a later message could not add to it. */
function listed(field: DescField, item: any, path: string): unknown {
  const schema = field.message;
  if (!schema) return scalar(field, item);
  const later: Iterable<Plain>[] = [];
  const whole = settings(schema, item, `${path}.`, (piece) => piece, later);
  if (later.length) throw invalid(path, "this client cannot send an array within a list");
  return whole;
}

function scalar(field: DescField, item: any): unknown {
  return field.scalar === ScalarType.UINT64 || field.scalar === ScalarType.INT64
    ? BigInt(item)
    : item;
}

function piecesOf(field: DescField, item: any, path: string): Iterable<unknown> | undefined {
  const kind = field.message?.name ?? "";
  if (isArrayKind(kind)) return packInPieces(kind, toTable(kind, item, path));
  if (kind === "Documents") return mapped(chunks(item, path), (chunk) => chunk.message);
  if (kind === "Strings") return mapped(textChunks(item, path), (chunk) => chunk.message);
  if (field.scalar !== ScalarType.BYTES) return undefined;
  const count = Math.ceil(item.length / CHUNK_BYTES);
  return Array.from({ length: count }, (_, n) =>
    item.subarray(n * CHUNK_BYTES, (n + 1) * CHUNK_BYTES),
  );
}

function* mapped<From, To>(items: Iterable<From>, change: (item: From) => To): Generator<To> {
  for (const item of items) yield change(item);
}

/** The messages of one reply as one value. Arrays are joined; a setting is the first that is set. */
export function decode<Schema extends DescMessage>(
  schema: Schema,
  messages: MessageShape<Schema>[],
): Result<MessageShape<Schema>> {
  const value: Plain = {};
  for (const field of schema.fields) {
    const parts = messages
      .filter((message) => isFieldSet(message, field))
      .map((message: Plain) => message[field.localName]);
    value[field.localName] = joined(field, parts, (messages[0] as Plain)[field.localName]);
  }
  return value as Result<MessageShape<Schema>>;
}

function joined(field: DescField, parts: any[], unset: unknown): unknown {
  const inner = field.message;
  if (inner && isArrayKind(inner.name)) {
    const array = unpack(inner.name, parts);
    if (!(array instanceof BigInt64Array) || field.name === HASHES) return array;
    return Object.assign(Float64Array.from(array, Number), { width: array.width });
  }
  if (inner?.name === "Strings") return parts.flatMap(unpackTexts);
  if (field.scalar === ScalarType.BYTES) return Buffer.concat(parts);
  const first = parts[0] ?? unset;
  const plain = (item: unknown) => (typeof item === "bigint" ? Number(item) : item);
  if (!inner || !parts.length) return Array.isArray(first) ? first.map(plain) : plain(first);
  if (field.fieldKind !== "list") return decode(inner, parts);
  return first.map((item: Message) => decode(inner, [item]));
}
