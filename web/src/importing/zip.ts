// A zip without compression, for the server to read. The format is that of PKWARE's APPNOTE.

export interface Entry { path: string; content: Uint8Array<ArrayBuffer> }

const crcOfByte = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) crc = (crc >>> 8) ^ crcOfByte[(crc ^ byte) & 0xff]!;
  return ~crc >>> 0;
}

type Numbers = [bytes: number, value: number][];

/** Numbers with their lowest byte first, and then a name. */
function header(numbers: Numbers, name: Iterable<number> = []): Uint8Array<ArrayBuffer> {
  return Uint8Array.from([...numbers.flatMap(([bytes, value]) => Array.from({ length: bytes }, (_, i) => Math.floor(value / 256 ** i) % 256)), ...name]);
}

const version = 45;
const namesInUTF8 = 1 << 11;
const firstDayOf1980 = 0x21;

/** Each batch becomes a Blob, which the browser may keep on disk. The zip must stay under 4 GiB, as an upload does. */
export async function zip(batches: AsyncIterable<Entry[]>): Promise<Blob> {
  const [bodies, listings]: [Blob[], Blob[]] = [[], []];
  let [offset, count] = [0, 0];
  for await (const batch of batches) {
    const [body, listing]: [BlobPart[], BlobPart[]] = [[], []];
    for (const { path, content } of batch) {
      const name = new TextEncoder().encode(path);
      const shared: Numbers = [[2, version], [2, namesInUTF8], [4, 0], [2, firstDayOf1980], [4, crc32(content)], [4, content.length], [4, content.length], [2, name.length], [2, 0]];
      const local = header([[4, 0x04034b50], ...shared], name);
      body.push(local, content);
      listing.push(header([[4, 0x02014b50], [2, version], ...shared, [10, 0], [4, offset]], name));
      offset += local.length + content.length;
    }
    count += batch.length;
    bodies.push(new Blob(body));
    listings.push(new Blob(listing));
  }
  const directory = new Blob(listings);
  // Only the ZIP64 ending can count more than 65,535 files. The plain one points to it.
  return new Blob([...bodies, directory,
    header([[4, 0x06064b50], [8, 44], [2, version], [2, version], [8, 0], [8, count], [8, count], [8, directory.size], [8, offset]]),
    header([[4, 0x07064b50], [4, 0], [8, offset + directory.size], [4, 1]]),
    header([[4, 0x06054b50], [4, 0], [2, 0xffff], [2, 0xffff], [4, 0xffffffff], [4, 0xffffffff], [2, 0]]),
  ]);
}
