/** Cutting documents into messages that each hold whole documents. */

import { type ArrayInput, CHUNK_BYTES, pack, packInPieces, toTable, unpack } from "./arrays.js";
import { invalid } from "./errors.js";

/** Compressed sparse rows. `rowLengths` add up to the length of `columns` and of `values`. */
export interface SparseRows {
  width: number;
  rowLengths: ArrayLike<number>;
  columns: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** A null is a document without text. */
export type Texts = readonly (string | null)[];
export type Documents = { texts: Texts } | { sparse: SparseRows } | { dense: ArrayInput };

/** A collection, whole or as batches that are read as they are sent. */
export type Batches = Documents | Iterable<Documents> | AsyncIterable<Documents>;

/** A Documents message, and how many documents it holds. */
export type Chunk = { message: object; rows: number };

// What a row costs beyond its content. It also bounds the rows in a chunk.
const ROW_BYTES = 16;

/** At least one chunk, however few the batches. */
export async function* allChunks(documents: Batches): AsyncGenerator<Chunk> {
  const field = "collection.documents";
  const isBatches = Symbol.iterator in documents || Symbol.asyncIterator in documents;
  let empty = true;
  for await (const batch of isBatches ? documents : [documents]) {
    empty = false;
    yield* chunks(batch, field);
  }
  if (empty) yield* chunks({ texts: [] }, field);
}

/** At least one chunk. Each is encoded only when it is asked for. */
export function* chunks(documents: Documents, field: string): Generator<Chunk> {
  const forms = Object.keys(documents);
  if (forms.length !== 1 || !["texts", "sparse", "dense"].includes(forms[0])) {
    throw invalid(field, "give one of { texts }, { sparse } and { dense }");
  }
  if ("texts" in documents) {
    for (const { message, rows } of textChunks(documents.texts, `${field}.texts`)) {
      yield { message: { texts: message }, rows };
    }
  } else if ("sparse" in documents) {
    yield* sparseChunks(documents.sparse, `${field}.sparse`);
  } else {
    const whole = toTable("Floats", documents.dense, `${field}.dense`);
    for (const dense of packInPieces("Floats", whole)) {
      const { length } = (dense.float32 ?? dense.float64) as Uint8Array;
      yield { message: { dense }, rows: length / whole.BYTES_PER_ELEMENT / (whole.width || 1) };
    }
  }
}

/** At least one Strings message. */
export function* textChunks(texts: Texts, field: string): Generator<Chunk> {
  if (!Array.isArray(texts)) throw invalid(field, "must be a list of texts");
  const wrong = texts.findIndex((text) => typeof (text ?? "") !== "string");
  if (wrong >= 0) throw invalid(field, `row ${wrong} is not a text`);
  for (const [start, end] of spans(texts.length, (row) => texts[row]?.length ?? 0)) {
    const encoded = texts.slice(start, end).map((text) => Buffer.from(text ?? ""));
    const lengths = pack(
      "Integers",
      Int32Array.from(encoded, (bytes) => bytes.length),
    );
    yield { message: { utf8: Buffer.concat(encoded), lengths }, rows: end - start };
  }
}

/** The texts of one packed Strings message. */
export function unpackTexts({ utf8, lengths }: { utf8: Uint8Array; lengths?: any }): string[] {
  const bytes = Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);
  let end = 0;
  const sizes: ArrayLike<number | bigint> = unpack("Integers", lengths ? [lengths] : []);
  return Array.from(sizes, (size) => bytes.toString("utf8", end, (end += Number(size))));
}

function* sparseChunks(rows: SparseRows, field: string): Generator<Chunk> {
  const lengths = toTable("Integers", rows.rowLengths, `${field}.row_lengths`);
  const columns = toTable("Integers", rows.columns, `${field}.columns`);
  const values = toTable("Floats", rows.values, `${field}.values`);
  const offsets = new Float64Array(lengths.length + 1);
  for (let row = 0; row < lengths.length; row++) {
    offsets[row + 1] = offsets[row] + Number(lengths[row]);
  }
  if (offsets.at(-1) !== values.length || columns.length !== values.length) {
    throw invalid(`${field}.row_lengths`, "they must add up to the number of columns and values");
  }
  for (const [start, end] of spans(lengths.length, (row) => 8 * Number(lengths[row]))) {
    const sparse = {
      width: rows.width,
      rowLengths: pack("Integers", lengths.subarray(start, end)),
      columns: pack("Integers", columns.subarray(offsets[start], offsets[end])),
      values: pack("Floats", values.subarray(offsets[start], offsets[end])),
    };
    yield { message: { sparse }, rows: end - start };
  }
}

/** Runs of rows of at most about CHUNK_BYTES, or of one larger row. */
function* spans(rows: number, bytesOf: (row: number) => number): Generator<[number, number]> {
  let start = 0;
  let size = 0;
  for (let row = 0; row < rows; row++) {
    const bytes = ROW_BYTES + bytesOf(row);
    if (size && size + bytes > CHUNK_BYTES) {
      yield [start, row];
      [start, size] = [row, 0];
    }
    size += bytes;
  }
  yield [start, rows];
}
