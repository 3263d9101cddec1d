import { hash } from "node:crypto";
import type { Readable } from "node:stream";
import { paginateListObjectsV2, S3, S3ServiceException } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { httpsAgent } from "trimtab";

/** S3 allows 10,000 parts, so a larger Database has larger ones: see ../scale.ts. */
const PART_BYTES = (Number(process.env.STORE_PART_MEGABYTES) || 16) * 2 ** 20;

interface Access {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken: string;
  /** In PEM format. It replaces the public authorities. */
  readonly ca: string;
  readonly endpoint: string;
  readonly region: string;
}

/** One bucket, opened with the given keys and never with an identity that the pod happens to have. */
export class Store {
  readonly #s3: S3;
  readonly #bucket: string;

  constructor(bucket: string, access: Access, silenceMs = 900_000) {
    const { accessKeyId, secretAccessKey, sessionToken, ca, endpoint, region } = access;
    this.#bucket = bucket;
    this.#s3 = new S3({
      credentials: { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) },
      region: region || "us-east-1",
      ...(endpoint ? { endpoint, forcePathStyle: true } : { followRegionRedirects: true }),
      // Many compatible stores refuse the SDK's own checksums.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      // The SDK would send such a request through an agent of its own, which does not know the private CA.
      expectContinueHeader: false,
      maxAttempts: 5,
      requestHandler: { connectionTimeout: 10_000, socketTimeout: silenceMs, httpsAgent: httpsAgent({ ca }) },
    });
    // A bucket with Object Lock refuses an object or a part without a checksum, and every store knows this one.
    this.#s3.middlewareStack.add(
      (next) => (args) => {
        const { Body } = args.input as { Body?: Uint8Array };
        return next(Body ? { ...args, input: { ...args.input, ContentMD5: hash("md5", Body, "base64") } } : args);
      },
      { step: "initialize" },
    );
  }

  async keys(Prefix: string): Promise<string[]> {
    const keys: string[] = [];
    for await (const page of paginateListObjectsV2({ client: this.#s3 }, { Bucket: this.#bucket, Prefix })) {
      keys.push(...(page.Contents ?? []).flatMap(({ Key }) => Key ?? []));
    }
    return keys;
  }

  async read(Key: string): Promise<Readable> {
    return (await this.#s3.getObject({ Bucket: this.#bucket, Key })).Body as Readable;
  }

  /** If the body fails, no object appears. */
  async write(Key: string, Body: Readable | Buffer | string): Promise<void> {
    const params = { Bucket: this.#bucket, Key, Body };
    await new Upload({ client: this.#s3, params, partSize: PART_BYTES, queueSize: 1 }).done();
  }

  async remove(Key: string): Promise<void> {
    await this.#s3.deleteObject({ Bucket: this.#bucket, Key });
  }

  /** The parts that a killed pod leaves are billed, and no listing of objects shows them. */
  async abortUploads(Prefix: string, file: string): Promise<void> {
    const { Uploads = [] } = await this.#s3.listMultipartUploads({ Bucket: this.#bucket, Prefix });
    for (const { Key, UploadId } of Uploads.filter(({ Key }) => Key?.startsWith(Prefix) && Key.endsWith(`/${file}`))) {
      await this.#s3.abortMultipartUpload({ Bucket: this.#bucket, Key, UploadId });
    }
  }
}

export function describeFailure(error: unknown): string {
  if (error instanceof S3ServiceException) return `The store refused: ${error.name}: ${error.message}`;
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const message = cause instanceof Error ? cause.message : String(cause);
  return error instanceof Error && "$metadata" in error ? `No answer from the store: ${message}` : message;
}
