/** Cutting documents into messages that each hold whole documents. */

import { type ArrayInput, CHUNK_BYTES, pack, packInPieces, toTable } from "./arrays.js";
import { invalid } from "./errors.js";

/** Compressed sparse rows. `rowLengths` add up to the length of `columns` and of `values`. */
export interface SparseRows {
  width: number;
  rowLengths: ArrayLike<number>;
  columns: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** A null among texts is a document without text. */
export type Documents =
  { texts: readonly (string | null)[] } | { sparse: SparseRows } | { dense: ArrayInput };

/** A Documents message, and how many documents it holds. */
export type Chunk = { message: object; rows: number };

// What a row costs beyond its content. It also bounds the rows in a chunk.
const ROW_BYTES = 16;

/** At least one chunk. Each is encoded only when it is asked for. */
export function* chunks(documents: Documents, field: string): Generator<Chunk> {
  if ("texts" in documents) {
    const { texts } = documents;
    for (const [start, end] of spans(texts.length, (row) => texts[row]?.length ?? 0)) {
      yield { message: { texts: packTexts(texts.slice(start, end)) }, rows: end - start };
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

function packTexts(texts: readonly (string | null)[]): object {
  const encoded = texts.map((text) => Buffer.from(text ?? ""));
  const lengths = Int32Array.from(encoded, (bytes) => bytes.length);
  return { utf8: Buffer.concat(encoded), lengths: pack("Integers", lengths) };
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
