import { createHash } from "node:crypto";
import type { Input } from "./codec.js";
import type { ModelSource } from "./generated/reviewrank/v1/models_pb.js";

/** A name in the server's folder, a model file's bytes, or what `train` returned. */
export type Model = string | Uint8Array | { content: Uint8Array };

export function modelSource(model: Model): Input<ModelSource> {
  if (typeof model === "string") return { name: model };
  const content = model instanceof Uint8Array ? model : model.content;
  return { content, sha256: createHash("sha256").update(content).digest("hex") };
}
