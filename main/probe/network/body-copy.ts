import { isTextType, MAX_BODY_BYTES } from '../../../shared/network/content.ts';
import { bytesBody } from './bodies.ts';
import { errorText, type Exchange } from './exchange.ts';

function join(chunks: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/**
 * Records the body of a response's clone. A connection stays open for as long as either the response or its clone is
 * read, so this returns the function that lets go. `mayBeCompressed` when the app, and not its stack, decodes the body.
 */
export function recordCopy(copy: Response, exchange: Exchange, mayBeCompressed: boolean): () => void {
  const isText = isTextType(exchange.contentType) && !mayBeCompressed;
  const failed = (error: unknown) => exchange.fail(errorText(error));
  const reader = copy.body?.getReader();
  if (!reader) {
    // React Native's Response has no stream: its body has arrived in full.
    const reading: Promise<unknown> = isText ? copy.text() : copy.arrayBuffer();
    reading.then((body) => exchange.finishWith(body), failed);
    return () => {};
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  let isReading = true;

  function letGo(): void {
    if (!isReading) return;
    isReading = false;
    // Cancelling a stream that has failed repeats its error, which the app gets from its own stream.
    reader?.cancel().catch(() => {});
    if (size) exchange.chunk(size, () => bytesBody(join(chunks, size), exchange.contentType));
    exchange.stream();
  }
  function take({ done, value }: ReadableStreamReadResult<Uint8Array>): void {
    if (!isReading) return;
    if (done) {
      isReading = false;
      const bytes = join(chunks, size);
      return exchange.finishWith(isText && typeof TextDecoder === 'function' ? new TextDecoder().decode(bytes) : bytes);
    }
    chunks.push(value);
    size += value.length;
    if (size > MAX_BODY_BYTES) letGo();
    else readOn();
  }
  const readOn = () => void reader.read().then(take).catch(failed);
  readOn();
  return letGo;
}
