import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { type ServiceError, status } from "@grpc/grpc-js";

/** `code` is the gRPC status, and `field` the part of the request at fault, if one is. */
export class ReviewRankError extends Error {
  override readonly name = "ReviewRankError";

  constructor(
    readonly code: status,
    message: string,
    readonly field = "",
  ) {
    super(message);
  }
}

export function invalid(field: string, cause: string): ReviewRankError {
  return new ReviewRankError(status.INVALID_ARGUMENT, `${field}: ${cause}`, field);
}

export function fromRpc(error: ServiceError): ReviewRankError {
  // google.rpc.Status.details, then BadRequest.field_violations, then FieldViolation.field.
  const [field] = error.metadata
    .get("grpc-status-details-bin")
    .flatMap((details) => numbered(details as Buffer, 3))
    .filter((any) => text(numbered(any, 1)[0]).endsWith("/google.rpc.BadRequest"))
    .flatMap((any) => numbered(any, 2))
    .flatMap((badRequest) => numbered(badRequest, 1))
    .flatMap((violation) => numbered(violation, 1));
  return new ReviewRankError(error.code, error.details || status[error.code], text(field));
}

function numbered(message: Uint8Array, wanted: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const found = [];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === wanted && type === WireType.LengthDelimited) found.push(reader.bytes());
    else reader.skip(type, number);
  }
  return found;
}

const text = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);
