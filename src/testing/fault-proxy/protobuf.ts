// Go's clients send built-in kinds as protobuf. Every kind starts with the same fields, so those need no schema.
import { jsonCopy } from "../../base/json.ts";

const MAGIC = Buffer.from("k8s\0");
const WIRE_VARINT = 0;
const WIRE_BYTES = 2;

/** The type and the names of an object. Undefined if the bytes are not in Kubernetes' envelope. */
export function headOfProtobuf(bytes: Buffer): object | undefined {
  if (!bytes.subarray(0, MAGIC.length).equals(MAGIC)) return undefined;
  const envelope = fieldsOf(bytes.subarray(MAGIC.length));
  const type = fieldsOf(envelope.get(1));
  const text = (field?: Buffer): string | undefined => field?.toString() || undefined;
  const kind = text(type.get(2));
  const metadata = fieldsOf(kind?.endsWith("Options") ? undefined : fieldsOf(envelope.get(2)).get(1));
  const [name, generateName, namespace] = [1, 2, 3].map((number) => text(metadata.get(number)));
  return jsonCopy({ apiVersion: text(type.get(1)), kind, metadata: { name, generateName, namespace } });
}

/** The strings and messages in a message, by their numbers. Kubernetes' other fields are all varints. */
function fieldsOf(message: Buffer = Buffer.alloc(0)): Map<number, Buffer> {
  const fields = new Map<number, Buffer>();
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (at < message.length) {
    const tag = varint();
    if (tag % 8 !== WIRE_VARINT && tag % 8 !== WIRE_BYTES) break;
    const length = varint();
    if (tag % 8 === WIRE_VARINT) continue;
    fields.set(tag >>> 3, message.subarray(at, at + length));
    at += length;
  }
  return fields;
}
