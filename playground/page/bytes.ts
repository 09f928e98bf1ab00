// Base64 and zlib, by the browser's own means.

export type Bytes = Uint8Array<ArrayBuffer>;

/** In either alphabet. */
export function fromBase64(text: string): Bytes {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function toBase64Url(bytes: Bytes): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function deflate(text: string): Promise<Bytes> {
  return new Uint8Array(await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
}

/** It gives up with a `RangeError` as soon as there are more than `most` bytes. */
export async function inflate(bytes: Bytes, most: number): Promise<Bytes> {
  // One piece is inflated whole, and may grow a thousandfold.
  const piece = most === Infinity ? bytes.length : 4096;
  let given = 0;
  const source = new ReadableStream<BufferSource>({
    pull: (stream) => (given < bytes.length ? stream.enqueue(bytes.subarray(given, (given += piece))) : stream.close()),
  });
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: Bytes[] = [];
  let length = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    length += read.value.length;
    if (length > most) throw new RangeError("too large");
  }
  const whole = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
