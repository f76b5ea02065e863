export { status } from "@grpc/grpc-js";
export { type ArrayInput, type Table, table } from "./arrays.js";
export { Client } from "./client.js";
export type { Input, Result } from "./codec.js";
export type { Batches, Documents, SparseRows } from "./documents.js";
export { ReviewRankError } from "./errors.js";
export * from "./generated/reviewrank/v1/coding_round_pb.js";
export * from "./generated/reviewrank/v1/costs_pb.js";
export * from "./generated/reviewrank/v1/errors_pb.js";
export * from "./generated/reviewrank/v1/evidence_pb.js";
export * from "./generated/reviewrank/v1/inspection_pb.js";
export * from "./generated/reviewrank/v1/models_pb.js";
export * from "./generated/reviewrank/v1/priors_pb.js";
export * from "./generated/reviewrank/v1/review_pb.js";
export * from "./generated/reviewrank/v1/review_round_pb.js";
export * from "./generated/reviewrank/v1/rounds_pb.js";
export * from "./generated/reviewrank/v1/sampling_pb.js";
export * from "./generated/reviewrank/v1/study_pb.js";
export * from "./generated/reviewrank/v1/training_pb.js";
export type { Answer } from "./judgments.js";
export type { Model } from "./models.js";
export type { CodingRequest, Collection, ReviewRequest } from "./rounds.js";
export type { Options, Tls } from "./transport.js";
export type {
  Batch,
  CodingResult,
  CodingWorkflow,
  ReviewResult,
  ReviewWorkflow,
} from "./workflows.js";
