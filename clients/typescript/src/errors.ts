import { fromBinary } from "@bufbuild/protobuf";
import { type ServiceError, status } from "@grpc/grpc-js";
import {
  RpcStatus_BadRequestSchema,
  RpcStatus_ErrorInfoSchema,
  RpcStatusSchema,
} from "./generated/reviewrank/v1/rpc_status_pb.js";

/** `code` is the gRPC status, `reason` the cause, and `field` the part that is at fault. */
export class ReviewRankError extends Error {
  override readonly name = "ReviewRankError";

  constructor(
    readonly code: status,
    message: string,
    readonly field = "",
    readonly reason = "",
  ) {
    super(message);
  }
}

export function invalid(field: string, cause: string): ReviewRankError {
  return new ReviewRankError(status.INVALID_ARGUMENT, `${field}: ${cause}`, field);
}

export function fromRpc(error: ServiceError): ReviewRankError {
  const none = new Uint8Array();
  const [trailer = none] = error.metadata.get("grpc-status-details-bin") as Buffer[];
  const { details } = fromBinary(RpcStatusSchema, trailer);
  const detail = (name: string) => details.find((d) => d.typeUrl.endsWith(name))?.value ?? none;
  const [violation] = fromBinary(RpcStatus_BadRequestSchema, detail("BadRequest")).fieldViolations;
  const { reason } = fromBinary(RpcStatus_ErrorInfoSchema, detail("ErrorInfo"));
  const message = error.details || status[error.code];
  return new ReviewRankError(error.code, message, violation?.field, reason);
}

/** `reply`, typed as having the parts that its call always returns. */
export function having<Reply, Name extends keyof Reply & string>(reply: Reply, ...names: Name[]) {
  const missing = names.find((name) => !reply[name]);
  if (missing) throw new ReviewRankError(status.INTERNAL, `the reply has no ${missing}`);
  return reply as Reply & { [Part in Name]: NonNullable<Reply[Part]> };
}
