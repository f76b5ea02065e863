/** JavaScript arrays to and from the array messages of arrays.proto. */

import { invalid } from "./errors.js";

/** Larger and smaller messages both move data more slowly. */
export const CHUNK_BYTES = 1 << 20;

type Typed = Float32Array | Float64Array | Int8Array | Uint8Array | Int32Array | BigInt64Array;
type Cell = number | bigint | boolean;

/** A typed array laid out row by row, with `width` values in a row. A single column has 0. */
export type Table<Values extends Typed = Typed> = Values & { width: number };

/** A single column, a list of rows, or a Table. */
export type ArrayInput = ArrayLike<Cell> | readonly ArrayLike<Cell>[];

/** A view of `values` as rows of `width`. Nothing is copied. */
export function table<Values extends Typed>(values: Values, width: number): Table<Values> {
  return Object.assign(values.subarray() as Values, { width });
}

// Typed arrays follow the machine's byte order, and the wire is little-endian.
if (new Uint8Array(Uint16Array.of(1).buffer)[0] !== 1) {
  throw new Error("reviewrank needs a little-endian machine");
}

// For each message: its packed fields, the last of which holds any value.
const PACKED = {
  Floats: { float32: Float32Array, float64: Float64Array },
  Integers: { int8: Int8Array, int32: Int32Array, int64: BigInt64Array },
  Flags: { bool8: Uint8Array },
};
export type ArrayKind = keyof typeof PACKED;
type Packed = { width: number } & Record<string, unknown>;

export const isArrayKind = (name: string): name is ArrayKind => name in PACKED;

/** `input` in a type that the wire has for `kind`. */
export function toTable(kind: ArrayKind, input: ArrayInput, field: string): Table {
  let width = (input as Partial<Table>).width ?? 0;
  let cells = input as ArrayLike<Cell>;
  if (input[0] instanceof Object) {
    const rows = input as readonly ArrayLike<Cell>[];
    width = rows[0].length;
    const ragged = rows.findIndex((row) => row.length !== width);
    if (ragged >= 0) throw invalid(field, `row ${ragged} is not as long as row 0`);
    cells = rows.flatMap((row) => Array.from(row));
  }
  if (width && cells.length % width) {
    throw invalid(field, `${cells.length} values do not make rows of width ${width}`);
  }
  if (Object.values(PACKED[kind]).some((type) => cells instanceof type)) {
    return table(cells as Typed, width);
  }
  const [fits, wanted] = FITS[kind];
  for (let at = 0; at < cells.length; at++) {
    // Otherwise a null would become 0, which as an answer means no.
    if (!CELL_TYPES.has(typeof cells[at]) || !fits(Number(cells[at]))) {
      throw invalid(field, `row ${Math.floor(at / (width || 1))} is not ${wanted}`);
    }
  }
  if (kind === "Integers") return table(BigInt64Array.from(cells, BigInt), width);
  if (kind === "Flags") return table(Uint8Array.from(cells, Number), width);
  return table(Float64Array.from(cells, Number), width);
}

const CELL_TYPES = new Set(["number", "bigint", "boolean"]);
const FITS: Record<ArrayKind, [(value: number) => boolean, string]> = {
  Floats: [Number.isFinite, "a finite number"],
  Integers: [Number.isInteger, "a whole number"],
  Flags: [(value) => value === 0 || value === 1, "true or false"],
};

export function pack(kind: ArrayKind, values: Typed, width = 0): Packed {
  const [name] = Object.entries(PACKED[kind]).find(([, type]) => values instanceof type)!;
  return { [name]: new Uint8Array(values.buffer, values.byteOffset, values.byteLength), width };
}

/** At least one message, each with whole rows. */
export function* packInPieces(kind: ArrayKind, whole: Table): Generator<Packed> {
  const width = whole.width || 1;
  const step = width * Math.ceil(CHUNK_BYTES / (width * whole.BYTES_PER_ELEMENT));
  for (let start = 0; start < Math.max(whole.length, 1); start += step) {
    yield pack(kind, whole.subarray(start, start + step), whole.width);
  }
}

/** The packed pieces of one array, end to end. */
export function unpack(kind: ArrayKind, pieces: Packed[]): Table {
  const forms = Object.entries(PACKED[kind]);
  const bytesOf = (name: string) => pieces.map((piece) => piece[name] as Uint8Array);
  const [name, type] = forms.find(([name]) => bytesOf(name).some((b) => b.length)) ?? forms[0];
  // A buffer of its own is aligned, which a slice of a message need not be.
  const { buffer } = new Uint8Array(Buffer.concat(bytesOf(name)));
  return table(new type(buffer), pieces[0]?.width ?? 0);
}
